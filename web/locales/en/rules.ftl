legend-title = Reading a replay
rules-title = The rules of { $game }
rules-defaults = The figures here are the defaults, which a contest’s game settings may change.

rules-fuel-title = Fuel and lost turns
rules-fuel = Bots are limited by fuel, a count of the instructions they run, so a busy server changes no result. A bot that runs out of fuel, crashes or makes a bad call loses that turn only: it starts afresh on the next one, with the values it saved. What it prints goes to a log that only its team and the contest’s staff see.
rules-matches-title = Matches and points
rules-matches = A match plays one seed several times with the seats changed, which evens out the luck. In a game a bot earns its share of the opponents it outranks, a tie counting half. Standings go by mean points, then mean score.
