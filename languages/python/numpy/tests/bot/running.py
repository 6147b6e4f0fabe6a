"""Collects the tests of a module and runs them, as pytest would."""

import contextlib
import inspect
import itertools
import pathlib
import re
import tempfile
import traceback
import warnings
from types import SimpleNamespace
from unittest import SkipTest

import pytest
from absent import Absent, is_absent


@pytest.fixture
def tmp_path():
    with tempfile.TemporaryDirectory() as folder:
        yield pathlib.Path(folder)


@pytest.fixture
def recwarn():
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        yield seen


FIXTURES = {"tmp_path": tmp_path, "tmpdir": tmp_path, "recwarn": recwarn}


def needs(function):
    parameters = inspect.signature(function).parameters.values()
    return [
        p.name for p in parameters if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD
    ]


def fixtures_of(owner):
    members = {name: inspect.getattr_static(owner, name) for name in dir(owner)}
    return {
        name: m for name, m in members.items() if inspect.isfunction(m) and "fixture" in vars(m)
    }


def cases(names, rows):
    """Each row of a `parametrize`, as its arguments and its marks."""
    is_single = isinstance(names, str) and "," not in names
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    for row in rows:
        if not isinstance(row, pytest.param):
            row = pytest.param(row) if is_single else pytest.param(*row)
        yield dict(zip(names, row.values, strict=True)), row.marks


class Test(SimpleNamespace):
    def value(self, name, instance, values, stack):
        if name in self.arguments:
            return self.arguments[name]
        if name not in values:
            if name not in self.fixtures:
                raise SkipTest(f"the fixture {name}")
            function = self.fixtures[name]
            request = SimpleNamespace(param=self.arguments.get(f"{name}.param"))
            given = {"self": instance, "request": request}
            result = function(
                *(
                    given[need] if need in given else self.value(need, instance, values, stack)
                    for need in needs(function)
                )
            )
            if inspect.isgeneratorfunction(function):
                stack.callback(next, result, None)
                result = next(result)
            values[name] = result
        return values[name]

    def call(self, stack):
        instance, values = self.owner() if inspect.isclass(self.owner) else self.owner, {}
        function = getattr(instance, self.function)
        for name in ("setup_class", "setup_method"):
            if setup := getattr(instance, name, None):
                setup(*[function][: len(needs(setup))])
        if teardown := getattr(instance, "teardown_method", None):
            stack.callback(teardown)
        for name, fixture in self.fixtures.items():
            if fixture.fixture.autouse:
                self.value(name, instance, values, stack)
        names = {*needs(function), *(name for name in self.arguments if "." not in name)}
        function(**{name: self.value(name, instance, values, stack) for name in sorted(names)})

    def run(self):
        if any(map(is_absent, self.arguments.values())):
            raise SkipTest("a module that bots do not have")
        with contextlib.ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings())
            warnings.simplefilter("error")
            warnings.filterwarnings("ignore", category=PendingDeprecationWarning)
            for mark in self.marks:
                applies = mark.args[0] if mark.args else mark.kwargs.get("condition", True)
                if mark.name == "skip" or mark.name in ("skipif", "xfail") and applies:
                    raise SkipTest(mark.kwargs.get("reason", mark.name))
                if mark.name == "filterwarnings":
                    action, message, *_ = *mark.args[0].split(":"), ""
                    warnings.filterwarnings(action, message)
            self.call(stack)


def tests_of(owner, prefix, marks, fixtures):
    for level in getattr(owner, "__mro__", [owner]):
        marks = marks + pytest.marks_of(level)
    fixtures = fixtures | fixtures_of(owner)
    for name in dir(owner):
        member = getattr(owner, name, None)
        if name.startswith("Test") and inspect.isclass(member):
            yield from tests_of(member, f"{prefix}{name}.", marks, fixtures)
        if not name.startswith("test") or not inspect.isroutine(member) or name in fixtures:
            continue
        own = marks + pytest.marks_of(member)
        axes = [list(cases(*mark.args[:2])) for mark in own if mark.name == "parametrize"]
        wanted = needs(member) + [n for n, f in fixtures.items() if f.fixture.autouse]
        for need in wanted:
            if need in fixtures and not any(axis and need in axis[0][0] for axis in axes):
                wanted += [other for other in needs(fixtures[need]) if other not in wanted]
                if fixtures[need].fixture.params:
                    axes.append(list(cases(f"{need}.param", fixtures[need].fixture.params)))
        for number, choice in enumerate(itertools.product(*axes)):
            yield Test(
                name=f"{prefix}{name}[{number}]",
                owner=owner,
                function=name,
                fixtures=fixtures,
                arguments={key: value for given, _ in choice for key, value in given.items()},
                marks=own + [mark for _, more in choice for mark in more],
            )


def collect(module):
    tests = list(tests_of(module, "", [], FIXTURES))
    Absent.is_collecting = False
    return tests


def report(test):
    """Prints the name first, so that a trap leaves it with no outcome."""
    print(f"\n@ {test.name}")
    try:
        test.run()
        print("\n= passed")
    except SkipTest as reason:
        print("\n= skipped", str(reason)[:80].partition("\n")[0])
    except Exception as error:
        places = [
            (f.f_globals["__name__"], line) for f, line in traceback.walk_tb(error.__traceback__)
        ]
        line = [line for module, line in places if module.startswith("test_")][-1:]
        print("\n= failed", line, re.sub(r"\s+", " ", f"{type(error).__name__}: {error}")[:240])
