"""A first bot: it walks to the nearest belt that points the wrong way, and reverses it.

Packets come in at the bottom of your zone and score by leaving it on the right.
They are lost if they leave by the top or the left.
"""

from stallmanite import conveyor
from stallmanite.conveyor import Direction, Pos, Rgb

WHITE = Rgb(255, 255, 255)
SIZE = conveyor.local_size()
ZONE = [Pos(x, y) for y in range(SIZE) for x in range(SIZE)]


def points_wrong(cell: Pos) -> bool:
    direction = conveyor.belt(cell)
    return direction == Direction.LEFT or (direction == Direction.TOP and cell.y == 0)


def choose_belt() -> Pos | None:
    """The belt to reverse next. Start improving here."""
    wrong = [cell for cell in ZONE if points_wrong(cell)]
    return min(wrong, key=conveyor.beam().distance, default=None)


def play() -> None:
    """Called once a turn, to pick one action."""
    target = choose_belt()
    if target is None:
        return
    conveyor.mark(target, WHITE)  # Outlined in the viewer, for you alone.

    beam = conveyor.beam()
    if beam.x < target.x:
        conveyor.move_beam(Direction.RIGHT)
    elif beam.x > target.x:
        conveyor.move_beam(Direction.LEFT)
    elif beam.y < target.y:
        conveyor.move_beam(Direction.BOTTOM)
    elif beam.y > target.y:
        conveyor.move_beam(Direction.TOP)
    else:
        conveyor.reverse()
