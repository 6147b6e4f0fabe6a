"""Proves old games and plays new ones, and prints their results with the fuel that they used.

Every system must print the same. scripts/check-wheels runs it, with the repository's folder.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import stallmanite

FIXTURES = Path(sys.argv[1], "cli/tests/fixtures").resolve()
NET = """
import numpy as np
weights = np.random.normal(size=(7, 7)).astype(np.float32)
def play(view):
    scores = np.tanh(weights @ np.array([len(it) for it in view["columns"]], np.float32))
    return max(view["open"], key=lambda column: scores[column])
"""
CARELESS = """
from stallmanite import conveyor
def deeper(): return list(map(lambda _: deeper(), "x"))
def play():
    if conveyor.turn() == 1:
        while True: pass
    [lambda: 1 / 0, deeper, lambda: bytearray(1 << 30), lambda: 0][conveyor.turn() % 4]()
"""

for release in sorted(FIXTURES.glob("releases/*/")):
    for name, result in json.loads((release / "outcomes.json").read_bytes()).items():
        bots = sorted({release / f"{seat['bot']}.wasm" for seat in result["seats"]})
        package = release / f"{name}.zip"
        game = package if package.exists() else None
        proof = stallmanite.verify(release / f"{name}.replay", bots, game=game)
        assert proof["checked"] == "bots"
        print(json.dumps(proof))

with tempfile.TemporaryDirectory(prefix="Zoë's bots ") as folder:
    os.chdir(folder)
    Path("net.py").write_text(NET, newline="")
    Path("careless/parts").mkdir(parents=True)
    Path("careless/bot.py").write_text("from parts.turn import play")
    Path("careless/parts/turn.py").write_text(CARELESS, newline="")
    for game, bots, settings in [
        ("connect-four", [Path(folder, "net.py"), "house:careful"], {}),
        ("salvage", ["house:diver", "house:random"], {"turns": 16}),
        (
            "conveyor",
            [Path("careless", "bot.py"), "house:perfectionist", lambda: None],
            {"duration": 3},
        ),
    ]:
        print(json.dumps(stallmanite.play(game, bots, seed=1, settings=settings)))
    os.chdir(FIXTURES)
