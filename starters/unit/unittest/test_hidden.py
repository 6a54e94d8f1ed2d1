"""Students never see these tests."""

import unittest

from passes import count_passes


class TestBoundaries(unittest.TestCase):
    def test_just_a_pass(self) -> None:
        self.assertEqual(count_passes([50]), 1)

    def test_just_a_fail(self) -> None:
        self.assertEqual(count_passes([49, 100]), 1)
