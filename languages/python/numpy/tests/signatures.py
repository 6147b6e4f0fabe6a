"""Checks that each C function which Python may call has the type that it is called with.

Run natively, it lists the types in the function table of a module: `signatures.py WASM OUTPUT`.
"""

import gc
import io
import json
import sys
from types import SimpleNamespace

import numpy as np

# By their place in the structure, in words: how many arguments each takes, negated if it is void.
TYPE_SLOTS = {6: -1, 8: 2, 9: 3, 11: 1, 15: 1, 16: 3, 17: 1, 18: 2, 19: 3, 23: 3, 24: 1, 25: 3}
TYPE_SLOTS |= {27: 1, 28: 1, 34: 3, 35: 3, 37: 3, 38: 2, 39: 3, 40: -1, 41: 1, 49: -1, 50: 4}
NUMBER, SEQUENCE, MAPPING, BUFFER, METHODS, PROPERTIES = 12, 13, 14, 20, 29, 31
PROTOCOLS = {
    NUMBER: [*map(int, "222223111112222210122223222222222122")],
    SEQUENCE: [1, 2, 2, 2, 0, 3, 0, 2, 2, 2],
    MAPPING: [1, 2, 3],
    BUFFER: [3, -2],
}
KEYWORDS, FASTCALL, METHOD = 0x2, 0x80, 0x200


def words(address, count):
    interface = {"data": (address, True), "shape": (count,), "typestr": "<u4", "version": 3}
    return np.asarray(SimpleNamespace(__array_interface__=interface)).tolist()


def entries(address, size):
    while address and (entry := words(address, size))[0]:
        yield entry
        address += 4 * size


def method(definition):
    _, function, flags, _ = definition
    return function, 2 + sum(bool(flags & flag) for flag in (KEYWORDS, FASTCALL, METHOD))


def functions_of(kind):
    slots = words(id(kind), 51)
    yield from ((slots[place], arguments) for place, arguments in TYPE_SLOTS.items())
    for place, arguments in PROTOCOLS.items():
        if slots[place]:
            yield from zip(words(slots[place], len(arguments)), arguments, strict=True)
    yield from map(method, entries(slots[METHODS], 4))
    for _, get, put, _, _ in entries(slots[PROPERTIES], 5):
        yield from [(get, 2), (put, 3)]


def test_every_function_has_the_type_that_it_is_called_with():
    with open("table.json") as file:
        table = json.load(file)
    kinds, found = [object], []
    for kind in kinds:
        kinds += type.__subclasses__(kind)
        found += [(kind, *function) for function in functions_of(kind)]
    gc.unfreeze()
    for it in gc.get_objects():
        if type(it).__name__ in ("builtin_function_or_method", "cython_function_or_method"):
            found.append((it, *method(words(words(id(it), 3)[2], 4))))
    assert len(found) > 10_000
    wrong = {str(owner) for owner, at, arguments in found if at and table[at] != arguments}
    assert not wrong, wrong


def function_table(module):
    def number():
        value = shift = 0
        while (byte := stream.read(1)[0]) > 127:
            value, shift = value | (byte & 127) << shift, shift + 7
        return value | byte << shift

    def sized():
        return stream.read(number())

    def items(section):
        nonlocal stream
        stream = io.BytesIO(sections[section])
        return range(number())

    stream, sections = io.BytesIO(module[8:]), {}
    while section := stream.read(1):
        sections[section[0]] = sized()
    arities = {(b"\x7f" * n, b"\x7f"): n for n in range(6)}
    arities |= {(b"\x7f" * n, b""): -n for n in range(6)}
    types = [arities.get((number(), sized(), sized())[1:]) for _ in items(1)]
    functions = [types[(sized(), sized(), number(), number())[3]] for _ in items(2)]
    functions += [types[number()] for _ in items(3)]
    # The linker writes one segment, which starts at 1.
    assert len(items(9)) == 1 and stream.read(4) == b"\0\x41\x01\x0b"
    return [None] + [functions[number()] for _ in range(number())]


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as module, open(sys.argv[2], "w") as output:
        json.dump(function_table(module.read()), output)
