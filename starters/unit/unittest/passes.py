"""Counts exam passes."""

from __future__ import annotations


def count_passes(marks: list[int]) -> int:
    """Return how many of the marks are 50 or more."""
    return len([mark for mark in marks if mark >= 50])
