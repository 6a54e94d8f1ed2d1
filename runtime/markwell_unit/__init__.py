"""Runs tests written for unittest. `src/frameworks/log.rs` describes what it reports."""

from __future__ import annotations

import importlib
import os
import re
import sys
import unittest
from typing import Any, BinaryIO, Iterator

from markwell_unit import imports
from markwell_unit.reporter import Reporter


class Result(unittest.TestResult):
    """Reports the tests of one file."""

    def __init__(self, reporter: Reporter, file: str, module: str) -> None:
        super().__init__()
        self.reporter, self.file, self.module = reporter, file, module
        self.ids: dict[int, str] = {}

    def name(self, dotted: str) -> str:
        return dotted[len(self.module) + 1 :] if dotted.startswith(self.module + ".") else dotted

    def startTest(self, test: unittest.TestCase) -> None:
        method = getattr(test, "_testMethodName", "")
        details = {"file": self.file, "name": self.name(test.id()), "function": method}
        details.update(id=self.ids.get(id(test), ""), description=test.shortDescription() or "")
        details["class"] = type(test).__name__
        self.reporter.start(details, getattr(test, method, None))

    def stopTest(self, test: unittest.TestCase) -> None:
        self.reporter.end()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.reporter.record("passed")

    def addError(self, test: Any, error: Any) -> None:
        if self.reporter.is_in_test:
            self.reporter.record("failed", error[1])
        else:
            # A fixture failed. Its description reads "setUpClass (module.Class)".
            owner = re.sub(r".*\((.*)\)", r"\1.", str(test))
            self.reporter.broken(f"{self.file}::{self.name(owner)}", error[1])

    def addFailure(self, test: Any, error: Any) -> None:
        self.addError(test, error)

    def addSubTest(self, test: unittest.TestCase, subtest: Any, error: Any) -> None:
        if error is not None:
            self.reporter.record("failed", error[1], subtest.id()[len(test.id()) :].strip())

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.reporter.record("skipped")

    def addExpectedFailure(self, test: unittest.TestCase, error: Any) -> None:
        self.reporter.record("skipped")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.reporter.record("failed", AssertionError("the test was expected to fail"))


def flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def load(file: str) -> Any:
    """Imports a test file, within its package if it has one."""
    folder, name = os.path.split(os.path.abspath(file))
    sys.path.insert(0, folder)
    name = name[: -len(".py")]
    while folder != os.getcwd() and os.path.isfile(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    # Another folder may have had a file of this name.
    if getattr(sys.modules.get(name), "__file__", None) != os.path.abspath(file):
        sys.modules.pop(name, None)
    return importlib.import_module(name)


def run_file(reporter: Reporter, file: str) -> None:
    reporter.load(f"{file}::")
    try:
        module = load(file)
        tests = list(flatten(unittest.TestLoader().loadTestsFromModule(module)))
    except BaseException as error:
        reporter.broken(f"{file}::", error)
        return
    result = Result(reporter, file, module.__name__)
    for test in tests:
        result.ids[id(test)] = reporter.unique(f"{file}::{result.name(test.id())}")
    unittest.TestSuite(it for it in tests if reporter.selects(result.ids[id(it)])).run(result)


def main(program: str, request: dict[str, Any], reply: BinaryIO) -> None:
    reporter = Reporter(reply, request["selected"])
    imports.add_student_folders(imports.load_libraries(request), request)
    reporter.capture_output()
    for file in request["files"]:
        run_file(reporter, file)
    reporter.finish()
