def play(view: dict[str, int]) -> int:
    """Takes as many as it can. Start improving here."""
    return min(3, view["stones"])
