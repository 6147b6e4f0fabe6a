"""Counts the outcomes in bots' logs, and fails if a test did that is not known to."""

import re
import sys
from collections import Counter
from pathlib import Path

# docs/numpy.md has these differences.
KNOWN = {
    "no documentation": r"signatures?\[|TestAddDocstring",
    "no ctypes": "TestCTypes",
    "no dimension of 2**31": "test_array_too_big|test_malloc_fails",
    "scratch space is small": "test_largish_file",
    "NaN has no sign": r"TestFPClass|TestBoolCmp\.test_float",
    "no underflow flag": r"TestSpecialFloats\.test_exp",
    "no flags in ufunc.at": "test_ufunc_at_inner_loops",
}


def outcomes(log):
    """A test that was started, and has no outcome, trapped or ran out of fuel."""
    found, total = {}, None
    for mark, text in re.findall(r"^turn \d+ tester: ([@=#]) (.*)", log, re.MULTILINE):
        if mark == "#":
            total = int(text)
        elif mark == "@":
            name = text
            found[name] = "failed with a lost turn"
        else:
            found[name] = text
    if len(found) != total:
        found["the file"] = f"failed after {len(found)} tests"
    return found


def show(title, counts):
    columns = (f"{counts[it]:>6} {it}" for it in ("passed", "failed", "skipped"))
    print(f"{title:24}", *columns)


totals, known, unknown = Counter(), Counter(), []
for path in map(Path, sys.argv[1:]):
    results = outcomes(path.read_text())
    counts = Counter(outcome.split()[0] for outcome in results.values())
    totals += counts
    show(path.name, counts)
    for name, outcome in results.items():
        if outcome.startswith("failed"):
            kinds = [kind for kind, pattern in KNOWN.items() if re.search(pattern, name)]
            known.update(kinds[:1])
            unknown += [] if kinds else [f"{path.name}: {name} {outcome}"]
show("in all", totals)
print(*(f"{count:>6} failed as known: {kind}" for kind, count in known.items()), *unknown, sep="\n")
sys.exit(bool(unknown))
