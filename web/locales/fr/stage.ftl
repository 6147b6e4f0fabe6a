stage-one-game = Une des parties de la table
stage-catch-up = Derniers résultats
final-challenger = Si { $bot } gagne, chacun aura perdu une fois, et la finale sera rejouée.
final-played-again = Chacun a maintenant perdu une fois : la finale est rejouée.
bracket-played-again = à rejouer
match-seeds = Graines
match-seed = Graine { $number }
match-tie-break = départage
