game-conveyor = Conveyor
pitch-conveyor = Four bots share a factory floor. Flip the belts, steer the packets, deliver the most.
rules-conveyor-board-title = The board
rules-conveyor-board = Each of four seats has a zone of 5 by 5 belts. The factory in the middle throws packets, worth 10, onto a grey lane that feeds your zone at a changing entrance. Another lane, along the next side of your zone, takes packets on to your neighbour. Every bot sees its quarter as Red sees its own, so one program plays any seat.
rules-conveyor-turn-title = A turn
rules-conveyor-turn = Your bot steers a beam over its zone. Each turn it moves the beam one cell, reverses the belt under it, or passes. All bots choose at once; then every packet moves one cell and takes the direction of the belt it lands on. A zone’s belt also flips by itself under each packet.
rules-conveyor-score-title = Scoring
rules-conveyor-score = Bring a packet from your zone onto your exit lane and you score its value. It then gains 10 and travels on to the next seat, so a packet that keeps going round becomes precious. A packet that runs into the black border is lost.
rules-conveyor-collisions-title = Collisions
rules-conveyor-collisions = Packets that aim at the same cell bounce and stay where they are. Two that swap cells pass each other. Packets that end up on one cell merge, and their values add up.
rules-conveyor-end-title = Rounds and the winner
rules-conveyor-end = A game is 1,200 turns in three rounds, with a throw every 12, then 8, then 4 turns. The highest score wins. Bots tied for first place play sudden death on a new board: the first turn in which exactly one of them delivers decides it.

board-file-conveyor = conveyor-board.svg
board-picture-conveyor = The board at the start of a game, and one seat’s zone with its own coordinates

legend-conveyor-1 = White frame
legend-conveyor-1-means = A seat’s beam. It turns grey and dashed in a lost turn.
legend-conveyor-2 = Number on a tag
legend-conveyor-2-means = A packet and its value. The tag points where it goes next, which is often not where its belt now points.
legend-conveyor-3 = Bright belt in a grey lane
legend-conveyor-3-means = The entrance to a zone.
legend-conveyor-4 = Number in the factory
legend-conveyor-4-means = Turns until the next throw.
legend-conveyor-5 = +20
legend-conveyor-5-means = A delivery.
legend-conveyor-6 = Red cross on the edge
legend-conveyor-6-means = A dropped packet.
legend-conveyor-7 = Spark
legend-conveyor-7-means = Packets bounced.
legend-conveyor-8 = White ring
legend-conveyor-8-means = A beam reversed a belt.
legend-conveyor-9 = Orange ring
legend-conveyor-9-means = Two packets merged.

viewer-next-drop = Next dropped packet
viewer-round = Round { $round }
viewer-sudden-death-turn = Sudden death, turn { $turn }
viewer-sudden-death-rule = Sudden death: the first to deliver alone wins
viewer-delivered =
    { $count ->
       *[other] { $n } delivered
    }
viewer-dropped =
    { $count ->
       *[other] { $n } dropped
    }
viewer-cell = Global ({ $x }, { $y }) · local to { $seat } ({ $localX }, { $localY })
viewer-board-conveyor = The conveyor board
