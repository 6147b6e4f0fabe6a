"""As much of pytest as numpy's tests use."""

import contextlib
import importlib
import re
import warnings
from types import SimpleNamespace
from unittest import SkipTest


class Mark:
    def __init__(self, name, args=(), kwargs=None):
        self.name, self.args, self.kwargs = name, args, kwargs or {}

    def __call__(self, *args, **kwargs):
        if len(args) == 1 and not kwargs and callable(args[0]):
            target = getattr(args[0], "__func__", args[0])
            target.pytestmark = [*marks_of(target), self]
            return args[0]
        return Mark(self.name, args, kwargs)


def marks_of(target):
    marks = vars(target).get("pytestmark", [])
    return marks if isinstance(marks, list) else [marks]


class Marks:
    def __getattr__(self, name):
        return Mark(name)


mark = Marks()


class param:
    def __init__(self, *values, marks=(), id=None):
        self.values, self.marks = values, [marks] if isinstance(marks, Mark) else list(marks)


def fixture(function=None, *, params=None, autouse=False, **_):
    def declare(function):
        function.fixture = SimpleNamespace(params=params, autouse=autouse)
        return function

    return declare(function) if function else declare


def skip(reason="", **_):
    raise SkipTest(reason)


xfail = skip


def fail(reason=""):
    raise AssertionError(reason)


def importorskip(name, **_):
    try:
        return importlib.import_module(name)
    except ImportError:
        skip(name)


class raises:
    def __init__(self, expected, function=None, *args, **kwargs):
        self.expected, self.pattern = expected, kwargs.get("match")
        if function:
            with self:
                function(*args, **kwargs)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        assert kind, f"did not raise {self.expected}"
        if issubclass(kind, SkipTest) or not issubclass(kind, self.expected):
            return False
        self.type, self.value, self.tb = kind, error, traceback
        return self.match(self.pattern or "")

    def match(self, pattern):
        text = "\n".join([str(self.value), *getattr(self.value, "__notes__", [])])
        assert re.search(pattern, text), f"{text!r} does not match {pattern!r}"
        return True


@contextlib.contextmanager
def expecting(category, match):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        yield seen
    found = [w for w in seen if issubclass(w.category, category)]
    assert any(re.search(match or "", str(w.message)) for w in found), f"did not warn {category}"


def warns(category=Warning, function=None, *args, **kwargs):
    if not function:
        return expecting(category, kwargs.get("match"))
    with expecting(category, None):
        return function(*args, **kwargs)


def deprecated_call(*args, **kwargs):
    return warns((DeprecationWarning, PendingDeprecationWarning, FutureWarning), *args, **kwargs)


class approx:
    __array_ufunc__ = None

    def __init__(self, expected, rel=1e-6, abs=1e-12):
        self.expected, self.rel, self.abs = expected, rel, abs

    def __eq__(self, actual):
        import numpy

        return numpy.allclose(actual, self.expected, self.rel, self.abs)
