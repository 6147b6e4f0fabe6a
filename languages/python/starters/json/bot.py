from typing import Any


def play(view: Any) -> object:
    """Called once a turn. The game's rules say what the view holds, and what to return."""
    print(view)
    return None
