"""A Diplomacy bot that sends each unit towards the nearest centre it does not own.

It never supports or defends. Those are the first things to add.
"""

from stallmanite import diplomacy, random
from stallmanite.diplomacy import Position


def play() -> None:
    """Called in every phase in which our power has something to order."""
    me, position = diplomacy.power(), diplomacy.position()
    if position.phase().is_movement():
        advance(me, position)
        return
    # In a retreat phase and in winter, any legal order will do for now.
    choices = list(diplomacy.legal_orders().values())
    if position.phase().is_winter():
        # When we must remove units instead, the rules pick those farthest from home.
        choices = choices[: position.builds_due(me)]
    for orders in choices:
        diplomacy.order(orders[random(len(orders))])


def advance(me: str, position: Position) -> None:
    ours = position.centres(me)
    wanted = [centre for centre in diplomacy.CENTRES if centre not in ours]
    # Two of our units that move to one province only bounce.
    taken = set(position.occupied_by(me))
    for unit in position.units_of(me):
        options = []
        for to in unit.steps():
            distance = diplomacy.distance(unit.kind, to, wanted)
            if distance is not None and diplomacy.province(to) not in taken:
                options.append((distance, random(100), to))
        # A centre changes hands only if we still stand in it after the autumn.
        if options and unit.province() not in wanted:
            _, _, to = min(options)
            print(unit, "heads for", to)
            taken.add(diplomacy.province(to))
            diplomacy.order(f"{unit} - {to}")
        else:
            diplomacy.order(f"{unit} H")
