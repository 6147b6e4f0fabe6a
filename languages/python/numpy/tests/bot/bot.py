"""Runs the tests in subject.py, which scripts/test-numpy puts beside it."""

import importlib

import absent
import running

absent.install()
tests = running.collect(importlib.import_module("subject"))


def play(view):
    print("#", len(tests))
    for test in tests[slice(*view)]:
        running.report(test)
    return len(tests)
