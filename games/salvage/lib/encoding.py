"""Salvage as numbers, for the training environments and for a bot that was trained in them."""

import itertools

WAYS = "NESW"
ORDERS = ["dive", *WAYS, *(2 * way for way in WAYS)]
HOLD = 12


def actions(settings: dict) -> list[list[str]]:
    """Every list of orders. The last boat's changes fastest."""
    return [list(orders) for orders in itertools.product(ORDERS, repeat=settings["boats"])]


def legal(view: dict) -> list[int]:
    allowed = [*range(1 + len(WAYS)), ORDERS.index(2 * view["wind"])]
    numbers = [0]
    for _ in view["boats"][view["you"]]:
        numbers = [len(ORDERS) * before + order for before in numbers for order in allowed]
    return numbers


def encode(view: dict) -> list[float]:
    """Maps of the land, the wrecks' gold, your harbour, the rivals' boats and their gold, and each
    of your boats. Then your boats' gold, the wind, the forecast and the two counts of turns."""
    you, width = view["you"], len(view["map"][0])
    land = [float(cell == "#") for row in view["map"] for cell in row]
    own = view["boats"][you]
    maps = [[0.0] * len(land) for _ in range(4 + len(own))]

    def add(layer: int, at: dict, amount: float) -> None:
        maps[layer][at["y"] * width + at["x"]] += amount

    for wreck in view["wrecks"]:
        add(0, wreck, wreck["gold"] / HOLD)
    add(1, view["harbours"][you], 1)
    for seat, fleet in enumerate(view["boats"]):
        for index, boat in enumerate(fleet):
            add(4 + index if seat == you else 2, boat, 1)
            add(3, boat, 0 if seat == you else boat["gold"] / HOLD)
    winds = [float(view[wind] == way) for wind in ("wind", "next_wind") for way in WAYS]
    turns = [view["wind_turns"] / 8, view["turns_left"] / 160]
    return [*land, *itertools.chain(*maps), *(boat["gold"] / HOLD for boat in own), *winds, *turns]
