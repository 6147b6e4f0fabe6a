game-conveyor = Conveyor
game-diplomacy = Diplomacy
pitch-conveyor = Four bots share a factory floor. Flip the belts, steer the packets, deliver the most.
pitch-diplomacy = Seven powers, one map of Europe, no dice. All orders are carried out at once.

seat-red = Red
seat-blue = Blue
seat-green = Green
seat-yellow = Yellow
seat-austria = Austria
seat-england = England
seat-france = France
seat-germany = Germany
seat-italy = Italy
seat-russia = Russia
seat-turkey = Turkey

rules-title = The rules of { $game }
rules-defaults = The figures here are the defaults, which a contest’s game settings may change.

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

rules-diplomacy-board-title = The map
rules-diplomacy-board = Seven powers start in 1901 on the standard map of Europe, with its 34 supply centres. There is no negotiation: orders are the only language. With fewer than seven bots, each plays several powers.
rules-diplomacy-turn-title = Orders
rules-diplomacy-turn = In spring and autumn each army and fleet holds, moves or supports another unit; a fleet at sea may also convoy an army. All orders are carried out at once. An illegal or missing order makes the unit hold, and your log says why.
rules-diplomacy-collisions-title = Battles
rules-diplomacy-collisions = All units are equally strong, and each support adds one. The stronger side takes the province; equal forces bounce. An attack on a supporting unit cuts its support. A dislodged unit retreats or is disbanded.
rules-diplomacy-score-title = Centres
rules-diplomacy-score = After the autumn’s retreats, each occupied centre passes to its occupier. In winter a power builds in its free home centres, or removes units, to match its number of centres.
rules-diplomacy-end-title = The winner
rules-diplomacy-end = A power that owns 18 centres wins at once. Otherwise the game ends after 1920, and the most centres wins. Powers with none are ranked by how long they lasted.

rules-fuel-title = Fuel and lost turns
rules-fuel = Bots are limited by fuel, a count of the instructions they run, so a busy server changes no result. A bot that runs out of fuel, crashes or makes a bad call loses that turn only: it starts afresh on the next one, with the values it saved. What it prints goes to a log that only its owner and the admins see.
rules-matches-title = Matches and points
rules-matches = A match plays one seed several times with the seats changed, which evens out the luck. In a game a bot earns its share of the opponents it outranks, a tie counting half. Standings go by mean points, then mean score.
