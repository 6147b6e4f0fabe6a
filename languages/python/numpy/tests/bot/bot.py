"""Runs the tests in the one file test_*.py, which scripts/test-numpy puts beside it."""

import importlib
import pathlib

import absent
import running

absent.install()
[file] = pathlib.Path().glob("test_*.py")
tests = running.collect(importlib.import_module(file.stem))


def play(view):
    print("#", len(tests))
    for test in tests[slice(*view)]:
        running.report(test)
    return len(tests)
