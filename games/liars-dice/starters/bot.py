from typing import Any


def play(view: dict[str, Any]) -> object:
    """Calls any bid on over a third of the dice, and else raises. Start improving here."""
    count = view["bids"][-1]["count"] if view["bids"] else 0
    if count > sum(view["counts"]) / 3:
        return "call"
    return {"count": count + 1, "face": max(2, *view["dice"])}
