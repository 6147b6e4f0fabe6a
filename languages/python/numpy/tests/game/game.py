"""Hands a bot its tests in batches. It answers with how many it has."""

BATCH = 100


class Game:
    def __init__(self, seats, settings):
        self.next, self.total = 0, 1
        # After a trap, the batch's tests are run one by one, so that only the one at fault is lost.
        self.singly_until = 0

    def size(self):
        return 1 if self.next < self.singly_until else BATCH

    def to_move(self):
        return [0] if self.next < self.total else []

    def view(self, seat):
        return [self.next, self.next + self.size()]

    def step(self, actions):
        if actions[0] is None and self.size() > 1:
            self.singly_until = self.next + BATCH
        else:
            self.next += self.size()
            self.total = self.total if actions[0] is None else actions[0]

    def scores(self):
        return [0]

    def draw(self):
        return []
