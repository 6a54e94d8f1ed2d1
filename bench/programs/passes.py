"""The function that the benchmark's pytest tests call."""

from __future__ import annotations


def passes(marks: list[int]) -> int:
    passed_STUDENT = [mark for mark in marks if mark >= 50]
    return len(passed_STUDENT)
