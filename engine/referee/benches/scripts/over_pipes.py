"""Plays a conveyor bot natively: a line of JSON in for each turn, and the action's code out."""

import json
import runpy
import sys
from collections import namedtuple
from enum import IntEnum
from types import ModuleType
from typing import Any, NamedTuple

Direction = IntEnum("Direction", "RIGHT TOP LEFT BOTTOM", start=0)
DIRECTIONS = list(Direction)
view: dict[str, Any] = {}
answer = {"action": 0}


class Pos(NamedTuple):
    x: int
    y: int

    def distance(self, other: "Pos") -> int:
        return abs(self.x - other.x) + abs(self.y - other.y)


conveyor = ModuleType("stallmanite.conveyor")
vars(conveyor).update(
    conveyor=conveyor,
    Direction=Direction,
    Pos=Pos,
    Rgb=namedtuple("Rgb", "red green blue"),
    local_size=lambda: 5,
    beam=lambda: Pos(*view["beam"]),
    belt=lambda pos: DIRECTIONS[view["belts"][pos.y][pos.x]],
    mark=lambda pos, colour: None,
    reverse=lambda: answer.update(action=1),
    move_beam=lambda direction: answer.update(action=2 + direction),
)
sys.modules["stallmanite"] = sys.modules["stallmanite.conveyor"] = conveyor

play = runpy.run_path(sys.argv[1])["play"]
for line in sys.stdin:
    view, answer["action"] = json.loads(line), 0
    play()
    print(answer["action"], flush=True)
