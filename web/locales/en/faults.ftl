tab-faults = Faults
faults-none = Every match has been played as it should.
faults-notice = A match has failed, or a bot’s action has crashed the game’s rules. See what happened.
faults-stopped = Tournament { $id } has stopped
faults-stopped-about = Some of its matches failed, whatever the bots played. Upload a mended version of the game and move the tournament to it, or void those matches. The games that were played stand either way.
faults-mend = Go on with this version
faults-void = Void the match
faults-void-all = Void its failed matches
faults-void-confirm = A void match is a draw in a tournament, and is left out at a milestone. Go on?
faults-crashes = Actions that crashed the rules
faults-crashes-about = The bot lost that turn, and the game went on. Mend the rules so that they refuse such an action. The games that the new version plays back unchanged keep their ratings and marks.
ruling-mend = Tournament moved to another version
ruling-void = Match voided
match-void = This match could not be played, and staff voided it. Its bots are level.
cost-title = Nothing is saved yet. This change has a cost:
cost-ranked = { $count ->
    [one] One game leaves the ratings, which start again.
    *[other] { $count } games leave the ratings, which start again.
    }
cost-milestones = { $count ->
    [one] One milestone game is played again, so marks may change.
    *[other] { $count } milestone games are played again, so marks may change.
    }
cost-keeps = Of those, the games that the new version plays back unchanged are kept.
cost-refused = { $count ->
    [one] One bot could no longer play:
    *[other] { $count } bots could no longer play:
    }
cost-fuel = These bots use more fuel in an average turn than a turn would have: { $bots }.
cost-accept = Save all the same
