"""Students never see these tests."""

from passes import count_passes


def test_just_a_pass() -> None:
    assert count_passes([50]) == 1


def test_just_a_fail() -> None:
    assert count_passes([49, 100]) == 1
