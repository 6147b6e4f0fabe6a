"""Every boat heads for the nearest wreck, and home when it is full.

Start improving here: it gets stuck behind islands, wastes the wind, and sails into raiders.
"""

WIDTH, HEIGHT, HOLD = 18, 12, 12
MOVES = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def distance(a: dict, b: dict) -> int:
    """The moves between two cells if there were no land. The sea's edges join."""
    across, down = abs(a["x"] - b["x"]), abs(a["y"] - b["y"])
    return min(across, WIDTH - across) + min(down, HEIGHT - down)


def towards(view: dict, boat: dict, goal: dict) -> str:
    if distance(boat, goal) == 0:
        return "dive"
    left = {}
    for order, (dx, dy) in MOVES.items():
        x, y = (boat["x"] + dx) % WIDTH, (boat["y"] + dy) % HEIGHT
        if view["map"][y][x] == ".":
            left[order] = distance({"x": x, "y": y}, goal)
    return min(left, key=lambda order: left[order])


def order_for(view: dict, boat: dict) -> str:
    if boat["gold"] == HOLD or not view["wrecks"]:
        return towards(view, boat, view["harbours"][view["you"]])
    return towards(view, boat, min(view["wrecks"], key=lambda wreck: distance(boat, wreck)))


def play(view: dict) -> list[str]:
    return [order_for(view, boat) for boat in view["boats"][view["you"]]]
