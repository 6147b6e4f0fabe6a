"""Stands in for the modules that a bot does not have, so that a test which uses one is skipped."""

import os
import sys
from types import ModuleType
from unittest import SkipTest

import numpy.testing
import pytest

MODULES = """
    ctypes hypothesis hypothesis.extra hypothesis.extra.numpy hypothesis.strategies mmap
    multiprocessing subprocess sysconfig zoneinfo numpy._core._multiarray_tests
    numpy._core._operand_flag_tests numpy._core._rational_tests numpy._core._struct_ufunc_tests
    numpy._core._umath_tests numpy.linalg.lapack_lite
""".split()


class Absent:
    """While tests are collected, anything can be done with it."""

    is_collecting = True
    __path__ = __spec__ = None

    def __init__(self, name):
        self.name = name

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self()

    def __call__(self, *args, **kwargs):
        if not Absent.is_collecting:
            raise SkipTest(self.name)
        if self.name == "hypothesis" and len(args) == 1 and hasattr(args[0], "__code__"):
            return pytest.mark.skip(reason=self.name)(args[0])
        return self

    __mul__ = __rmul__ = __or__ = __index__ = __call__

    def __mro_entries__(self, bases):
        return ()

    @property
    def dtype(self):
        return numpy.dtype(int, metadata={"absent": self()})


def is_absent(argument):
    if isinstance(argument, numpy.ndarray):
        return "absent" in (argument.dtype.metadata or {})
    return isinstance(argument, Absent)


def install():
    # The helpers that numpy's tests share are in the bot's folder.
    shared = sys.modules["numpy._core.tests"] = ModuleType("numpy._core.tests")
    shared.__path__ = [os.getcwd()]
    numpy.testing.check_support_sve = lambda: False
    for name in MODULES:
        sys.modules[name] = Absent(name)
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, sys.modules[name])
