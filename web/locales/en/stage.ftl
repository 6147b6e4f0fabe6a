stage-one-game = One of the table’s games
stage-catch-up = Latest results
final-challenger = If { $bot } wins, each will have lost once, and the final is played again.
final-played-again = Each has now lost once, so the final is played again.
bracket-played-again = to be played again
match-seeds = Seeds
match-seed = Seed { $number }
match-tie-break = tie-break
