"""Decides which imports of the tests find the student's files."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from typing import Any


def load_libraries(request: dict[str, Any]) -> list[str]:
    """Takes the student's folders off `sys.path`, and returns them. Meanwhile it imports each
    library that both the tests name and a student's file would replace."""
    own = [os.getcwd(), sys.path.pop(0), *map(os.path.abspath, request["import_path"])]
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) not in own]
    for name in request["shadowed"]:
        try:
            importlib.import_module(name)
        except ImportError:
            pass  # It is no library, so the tests mean the student's file.
    if request["has_decorators"]:
        files: Any = importlib.import_module("gradescope_utils.autograder_utils.files")
        files.SUBMISSION_BASE = os.getcwd()
        files.check_submitted_files.__defaults__ = (os.getcwd(),)
    return own


def add_student_folders(folders: list[str], request: dict[str, Any]) -> None:
    """A module of the assignment may have the name of one that the framework has loaded."""
    sys.path[:0] = folders
    # A test file or a program may end with this call, which would exit while it is imported.
    unittest.main = lambda *arguments, **options: None  # type: ignore[assignment, misc]
    for name in request["modules"]:
        if name not in sys.builtin_module_names:
            sys.modules.pop(name, None)
