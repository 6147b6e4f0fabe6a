"""Drop discs into columns; four in a line win."""

import stallmanite

LINES = ((1, 0), (0, 1), (1, 1), (1, -1))


class Game:
    def __init__(self, seats: int, settings: dict) -> None:
        self.rows: int = settings["rows"]
        self.columns: list[list[int]] = [[] for _ in range(settings["columns"])]
        self.seat = 0
        self.winner: int | None = None
        self.line: list[tuple[int, int]] = []
        # Without chance, two bots would play the same game on every seed.
        for _ in range(settings["opening"]):
            legal = self.open_columns()
            self.drop(legal[stallmanite.random(len(legal))])

    @staticmethod
    def from_view(view: dict) -> "Game":
        """The position that a bot sees. Nothing is hidden in this game."""
        game = Game(2, {"rows": view["rows"], "columns": 0, "opening": 0})
        game.columns = [column[:] for column in view["columns"]]
        game.seat = view["you"]
        return game

    def copy(self) -> "Game":
        game = Game.__new__(Game)
        game.rows, game.seat, game.winner = self.rows, self.seat, self.winner
        game.columns, game.line = [column[:] for column in self.columns], self.line[:]
        return game

    def open_columns(self) -> list[int]:
        return [x for x, column in enumerate(self.columns) if len(column) < self.rows]

    def to_move(self) -> list[int]:
        return [self.seat] if self.winner is None and self.open_columns() else []

    def view(self, seat: int) -> dict:
        return {
            "you": seat,
            "rows": self.rows,
            "columns": self.columns,
            "open": self.open_columns(),
        }

    def step(self, actions: dict) -> dict | None:
        x = actions[self.seat]
        if type(x) is not int or x not in self.open_columns():
            # Even a pass could help, so a lost turn loses the game.
            self.winner = 1 - self.seat
            return {self.seat: {"refused": f"{x!r} is not an open column, so you lose the game"}}
        self.drop(x)
        return None

    def drop(self, x: int) -> None:
        self.columns[x].append(self.seat)
        y = len(self.columns[x]) - 1
        for dx, dy in LINES:
            ahead, behind = self.run(x, y, dx, dy), self.run(x, y, -dx, -dy)
            if ahead + behind >= 3:
                self.winner = self.seat
                self.line += [(x + n * dx, y + n * dy) for n in range(-behind, ahead + 1)]
        self.seat = 1 - self.seat

    def run(self, x: int, y: int, dx: int, dy: int) -> int:
        """How many of the mover's discs follow (x, y) in one direction."""
        x, y = x + dx, y + dy
        if (
            0 <= x < len(self.columns)
            and 0 <= y < len(self.columns[x])
            and self.columns[x][y] == self.seat
        ):
            return 1 + self.run(x, y, dx, dy)
        return 0

    def scores(self) -> list[int]:
        return [int(self.winner == seat) for seat in (0, 1)]

    def draw(self) -> list[dict]:
        cell = min(680 / len(self.columns), 580 / self.rows)
        left, bottom = 350 - cell * len(self.columns) / 2, 300 + cell * self.rows / 2

        def disc(x: int, y: int, fill: str, **more: object) -> dict:
            at = {"x": round(left + (x + 0.5) * cell), "y": round(bottom - (y + 0.5) * cell)}
            return {"shape": "circle", **at, "radius": round(0.4 * cell), "fill": fill, **more}

        shapes = [{"shape": "rect", "x": 0, "y": 0, "width": 700, "height": 600, "fill": "#1d3f8f"}]
        for x in range(len(self.columns)):
            shapes += [disc(x, y, "#101418", tip=f"column {x}") for y in range(self.rows)]
        for x, column in enumerate(self.columns):
            shapes += [disc(x, y, f"seat:{seat}", id=f"{x},{y}") for y, seat in enumerate(column)]
            # The next disc waits above the picture, so that the viewer shows it falling.
            waiting = disc(x, len(column), f"seat:{self.seat}", id=f"{x},{len(column)}")
            shapes.append({**waiting, "y": -cell})
        for x, y in self.line:
            shapes.append(disc(x, y, "#ffffff00", stroke="#ffffff", stroke_width=cell / 12))
        return shapes


# The training environments show the game through these three. A bot can import them too.


def actions(settings: dict) -> list[int]:
    return list(range(settings["columns"]))


def legal(view: dict) -> list[int]:
    return view["open"]


def encode(view: dict) -> list[float]:
    """A 1 for each of your discs, column by column from the bottom. Then the same for theirs."""
    rows, you = view["rows"], view["you"]
    cells = rows * len(view["columns"])
    numbers = [0.0] * (2 * cells)
    for x, column in enumerate(view["columns"]):
        for at, seat in enumerate(column, x * rows):
            numbers[at if seat == you else at + cells] = 1.0
    return numbers
