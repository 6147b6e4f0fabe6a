"""Liar's dice as numbers, for the training environments and for a bot that was trained in them."""

SEATS, FACES, MOST_DICE = 4, 6, 24

actions: list[object] = ["call"]
actions += [{"count": at // FACES + 1, "face": at % FACES + 1} for at in range(MOST_DICE * FACES)]


def number(bid: dict) -> int:
    return FACES * (bid["count"] - 1) + bid["face"]


def legal(view: dict) -> list[int]:
    last = number(view["bids"][-1]) if view["bids"] else 0
    higher = range(last + 1, FACES * sum(view["counts"]) + 1)
    return [0] * bool(last) + [bid for bid in higher if bid % FACES != 1 or not view["wild_ones"]]


def encode(view: dict) -> list[float]:
    """Your dice by face, each seat's dice from your own seat on, then each bid: 1 if it is yours,
    and -1 if it is another's."""
    you, counts = view["you"], view["counts"]
    bids = [0.0] * (MOST_DICE * FACES)
    for bid in view["bids"]:
        bids[number(bid) - 1] = 1.0 if bid["seat"] == you else -1.0
    dice = [view["dice"].count(face) for face in range(1, FACES + 1)]
    return dice + counts[you:] + counts[:you] + [0] * (SEATS - len(counts)) + bids
