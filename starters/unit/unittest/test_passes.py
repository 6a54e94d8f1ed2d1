"""Students get these tests in their kit."""

import unittest

from passes import count_passes


class TestExamples(unittest.TestCase):
    def test_example(self) -> None:
        self.assertEqual(count_passes([72, 35, 90]), 2)

    def test_no_marks(self) -> None:
        self.assertEqual(count_passes([]), 0)
