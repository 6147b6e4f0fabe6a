"""Calls numpy's public functions and methods on many arguments.

Run natively, it writes what they gave to the file that it is given. As a test, it compares.
"""

import copy
import itertools
import json
import math
import operator
import sys
import warnings

import numpy as np
import pytest

BIG = 2**40 + 1
ARGUMENTS = {
    "int": 2,
    "float": 2.5,
    "list": [2, 0, 1],
    "shape": (3, 2),
    "int64": np.array([2, 0, 1]),
    "int8": np.array([100, -100, 27], np.int8),
    "uint32": np.array([2, 1, 0], np.uint32),
    "bool": np.array([True, False, True]),
    "float32": np.array([0.5, 0, -3], np.float32),
    "board": np.array([[2, 0, 1], [1, 4, 0], [0, 2, 2]]).T,
    "matrix": np.array([[4, 1, 0.5], [1, 3, 0.25], [0.5, 0.25, 2]]),
    "text": np.array(["abca", "b", "cab"]),
    "big": BIG,
    "bigs": np.array([2**32, BIG, -BIG]),
    "big scalar": np.int64(2**32 + 2),
}
# They change settings, use files, print, leave memory as it was, describe the machine, or list
# their results in no set order.
LEFT_OUT = """
    dump dumps tofile save savetxt savez savez_compressed load loadtxt genfromtxt fromfile fromregex
    info test show_config show_runtime get_include setbufsize seterr seterrcall set_printoptions
    empty empty_like masked_all masked_all_like as_strided seed set_state set_bit_generator spawn
    get_bit_generator set_default_printstyle setflags unique_values ids
    roots
""".split()
# Natively, they count up to an argument or allocate that much.
COUNTING = """
    diff polyder polyint multinomial bytes dirichlet binary_repr base_repr zfill center ljust rjust
    expandtabs round around zipf wrap
""".split()
# Like functions of small integers, which work in float16, they warn of nothing in the sandbox.
QUIET = "divmod ldexp matrix_power".split()


def functions():
    for module in (np, np.linalg, np.fft, np.ma, np.strings, np.lib.stride_tricks, np.random):
        for name in getattr(module, "__all__", ["sliding_window_view"]):
            member = vars(module).get(name)
            is_scalar = isinstance(member, type) and issubclass(member, np.number)
            if callable(member) and (is_scalar or not isinstance(member, type)):
                yield f"{module.__name__}.{name}", member
    for name in dir(np.ndarray):
        if name[0] != "_" and callable(getattr(np.ndarray, name)):
            yield f"method.{name}", lambda a, *rest, name=name: getattr(a, name)(*rest)
    for name in dir(np.random.Generator):
        if name[0] != "_" and name != "bit_generator":
            yield f"rng.{name}", lambda *a, name=name: getattr(np.random.default_rng(7), name)(*a)
    for name in "add sub mul truediv floordiv mod lshift rshift and_ lt eq matmul getitem".split():
        yield f"operator.{name}", getattr(operator, name)
    for ufunc, name in itertools.product(
        (np.add, np.multiply, np.maximum, np.bitwise_or),
        ("reduce", "accumulate", "reduceat", "outer"),
    ):
        yield f"{ufunc.__name__}.{name}", getattr(ufunc, name)
    for name in "argmax argmin argsort count_nonzero sum cumsum prod nanargmax".split():
        yield f"axis.{name}", lambda a, name=name: getattr(np, name)(a, axis=0)
    flags = {"return_index": True, "return_inverse": True, "return_counts": True}
    yield "three.unique", lambda a: np.unique(a, **flags)
    yield "three.put", lambda a, at: (np.put(a, at, 7), a)
    yield "three.at", lambda a, at: (np.add.at(a, at, 7), a)
    yield "three.setitem", lambda a, at: (operator.setitem(a, at, 7), a)
    yield "three.flat", lambda a, at: a.flat[at]
    yield "three.wrap", lambda a, at: np.take(a, at, mode="wrap")
    yield "three.sorter", lambda a, order: np.searchsorted(a, 1, sorter=order)
    yield "three.out", lambda a, out: np.argmax(a, axis=0, out=out)
    yield "three.take_along_axis", lambda a, at: np.take_along_axis(a, at, 0)
    yield "three.randint", lambda a, b: np.random.randint(a, b, 3)
    yield "three.choice", lambda a: np.random.default_rng(7).choice(a, 2, replace=False)


FUNCTIONS = {name: f for name, f in functions() if name.rpartition(".")[2] not in LEFT_OUT}
# On ties, and on a chance of 0, these differ from one processor to another.
del FUNCTIONS["numpy.ma.argsort"], FUNCTIONS["numpy.random.negative_binomial"]


def plain(value):
    """The value and its types, as JSON."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.char in "gG":
            return plain(value.astype(complex))
        items = value.tolist() if value.size < 100 else None
        return [type(value).__name__, value.dtype.char, [*value.shape], plain(items)]
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, complex):
        return [value.real, value.imag]
    if isinstance(value, np.dtype):
        return value.char
    return value if isinstance(value, int | float | str | None) else type(value).__name__


def outcomes(name, calls):
    for call in calls:
        names = call.split(", ")
        if name == "numpy.reciprocal" and call not in ("float", "float32", "matrix"):
            continue  # Processors disagree on the integer that is 1 / 0.
        if "big" in call and name.rpartition(".")[2] in COUNTING:
            continue
        if "random" in name or "three" in name:
            np.random.seed(7)
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            try:
                result = FUNCTIONS[name](*(copy.copy(ARGUMENTS[name]) for name in names))
                flags = {str(w.message).split()[0] for w in seen if "encountered" in str(w.message)}
                is_quiet = name.rpartition(".")[2] in QUIET or names[0] in ("int8", "bool")
                yield call, [plain(result), [] if is_quiet else sorted(flags)]
            except Exception as error:
                yield call, type(error).__name__


def is_close(ours, native):
    if isinstance(ours, list) and isinstance(native, list):
        return len(ours) == len(native) and all(map(is_close, ours, native))
    if isinstance(ours, float) and isinstance(native, float):
        both_nan = math.isnan(ours) and math.isnan(native)
        return both_nan or math.isclose(ours, native, rel_tol=1e-5, abs_tol=1e-6)
    return type(ours) is type(native) and ours == native


@pytest.mark.parametrize("name", FUNCTIONS)
def test_as_native(name):
    with open(f"native/{name}.json") as file:
        expected = json.load(file)
    faults = []
    for arguments, ours in outcomes(name, expected):
        may_raise = "big" in arguments and isinstance(ours, str)
        if not may_raise and not is_close(ours, expected[arguments]):
            faults.append(f"({arguments}) is {ours}, not {expected[arguments]}")
    assert not faults, f"{len(faults)} calls of {name}: {faults[0]}"


if __name__ == "__main__":
    calls = [*ARGUMENTS, *map(", ".join, itertools.product(ARGUMENTS, repeat=2))]
    for name in FUNCTIONS:
        # Most calls have the wrong number of arguments.
        kept = {call: it for call, it in outcomes(name, calls) if it != "TypeError"}
        with open(f"{sys.argv[1]}/{name}.json", "w") as file:
            json.dump(kept, file, separators=(",", ":"))
