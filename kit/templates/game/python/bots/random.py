import random


def play(view: dict[str, int]) -> int:
    return random.randint(1, min(3, view["stones"]))
