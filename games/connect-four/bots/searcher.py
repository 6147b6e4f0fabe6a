"""Looks three moves ahead with the game's own rules, and otherwise prefers the middle."""

import random

from game import Game


def after(game: Game, x: int) -> Game:
    game = game.copy()
    game.step({game.seat: x})
    return game


def worth(game: Game, depth: int, low: int, high: int) -> int:
    """To the seat that moves next: 1 if it can force a win, -1 if it must lose, and else 0."""
    if game.winner is not None:
        return -1
    if depth == 0 or not (columns := game.open_columns()):
        return 0
    for x in columns:
        low = max(low, -worth(after(game, x), depth - 1, -high, -low))
        if low >= high:
            break
    return low


def play(view: dict) -> int:
    game, middle = Game.from_view(view), len(view["columns"]) // 2
    columns = sorted(view["open"], key=lambda x: abs(x - middle) + 2 * random.random())
    best, choice = -1, columns[0]
    for x in columns:
        found = -worth(after(game, x), 2, -1, -best)
        if found > best:
            best, choice = found, x
    return choice
