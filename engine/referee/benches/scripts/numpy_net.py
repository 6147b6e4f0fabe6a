"""Forward passes of a float32 net, 256 wide. Its argument is a number of turns."""

import importlib
import itertools
import sys
from typing import Any

np: Any = importlib.import_module("numpy")
PASSES = 200
rng = np.random.default_rng(1)
# Each matrix is outputs by inputs, as PyTorch saves it.
LAYERS = [
    (rng.standard_normal((outputs, inputs), "f") / 16, rng.random(outputs, "f") / 16)
    for inputs, outputs in itertools.pairwise([84, 256, 256, 256, 7])
]
BOARDS = rng.integers(0, 2, (PASSES, 84)).astype("f")


def forward(x: Any) -> Any:
    for weights, bias in LAYERS[:-1]:
        x = np.maximum(x @ weights.T + bias, 0)
    weights, bias = LAYERS[-1]
    return x @ weights.T + bias


def play() -> None:
    print(np.bincount([forward(board).argmax() for board in BOARDS]))


if __name__ == "__main__":
    for _ in range(int(sys.argv[1])):
        play()
