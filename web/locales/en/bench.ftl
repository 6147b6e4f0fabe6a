bench-tag = benched
bench-title = Benched
bench-about = This version lost nearly all its trial’s turns, so it plays no ladder games. It still plays in tournaments.
bench-trial = It is benched: it plays in tournaments, but not on the ladder. A mended version joins the ladder at once.
bench-stopped-early = It was stopped early, after losing its first { $count } turns.
