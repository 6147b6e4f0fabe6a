game-diplomacy = Diplomacy
pitch-diplomacy = Seven powers, one map of Europe, no dice. All orders are carried out at once.
seat-austria = Austria
seat-england = England
seat-france = France
seat-germany = Germany
seat-italy = Italy
seat-russia = Russia
seat-turkey = Turkey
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

board-file-diplomacy = diplomacy.png
board-picture-diplomacy = The map of Europe during a game

legend-diplomacy-1 = Shield, ship
legend-diplomacy-1-means = An army, a fleet, with its power’s initial.
legend-diplomacy-2 = Small disc
legend-diplomacy-2-means = A supply centre, with its owner’s initial.
legend-diplomacy-3 = Pale tint
legend-diplomacy-3-means = Who last stood in a province that is no centre. The rules ignore it.
legend-diplomacy-4 = Arrow
legend-diplomacy-4-means = A move or a retreat.
legend-diplomacy-5 = Dashes, waves
legend-diplomacy-5-means = A support, a convoy.
legend-diplomacy-6 = Red, with a cross
legend-diplomacy-6-means = A failed order.
legend-diplomacy-7 = Red ring round a unit
legend-diplomacy-7-means = It is dislodged, and must retreat.
legend-diplomacy-8 = Cross over a unit
legend-diplomacy-8-means = It leaves the board.
legend-diplomacy-9 = Ringed unit with +
legend-diplomacy-9-means = It is built.
legend-diplomacy-10 = A PAR H
legend-diplomacy-10-means = The army (A) in Paris holds. F is a fleet.
legend-diplomacy-11 = A PAR - BUR
legend-diplomacy-11-means = It moves to Burgundy. With VIA, it goes by convoy.
legend-diplomacy-12 = A MAR S A PAR - BUR
legend-diplomacy-12-means = Marseilles supports that move; with no destination, it supports Paris where it stands.
legend-diplomacy-13 = F NTH C A LON - BEL
legend-diplomacy-13-means = The fleet in the North Sea convoys London’s army to Belgium.
legend-diplomacy-14 = A PAR R GAS
legend-diplomacy-14-means = The dislodged army retreats to Gascony.
legend-diplomacy-15 = A PAR D
legend-diplomacy-15-means = It is disbanded.
legend-diplomacy-16 = F STP/NC B
legend-diplomacy-16-means = A fleet is built on St Petersburg’s north coast (SC is south, EC east). WAIVE gives up a build.

viewer-centres = Supply centres
viewer-spring = Spring { $year }
viewer-autumn = Autumn { $year }
viewer-winter = Winter { $year }
viewer-movement = Movement
viewer-retreats = Retreats
viewer-adjustments = Builds and removals
viewer-final-position = Final position
viewer-units =
    { $count ->
        [one] { $n } unit
       *[other] { $n } units
    }
viewer-orders = Orders
viewer-not-given = no order
viewer-no-orders = No orders.
viewer-board-diplomacy = The map of Europe
viewer-dislodged = dislodged
viewer-destroyed = destroyed: it had no retreat
viewer-disbanded = disbanded
