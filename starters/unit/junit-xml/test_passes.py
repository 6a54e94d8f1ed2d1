"""Students get these tests in their kit."""

from passes import count_passes


def test_example() -> None:
    assert count_passes([72, 35, 90]) == 2


def test_no_marks() -> None:
    assert count_passes([]) == 0
