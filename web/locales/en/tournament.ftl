format-round_robin = Round robin
format-single_elimination = Single elimination
format-double_elimination = Double elimination
format-swiss = Swiss
format-groups = Groups and knockout
status-running = Running
status-finished = Finished
status-cancelled = Cancelled
status-failed = Failed
status-hidden = Hidden

tournaments-empty = No tournament has been held yet. When the organiser starts one, it will appear here.
tournament-tables = tables of { $n }
tournament-progress = Games played
tournament-played =
    { $count ->
        [one] { $done } of { $n } game
       *[other] { $done } of { $n } games
    }
tournament-revealed =
    { $count ->
        [0] No round is revealed yet.
        [one] One round is revealed.
       *[other] { $n } rounds are revealed.
    }
tournament-hidden = The rest will appear here as the organiser reveals it.
tournament-hidden-admin = As an admin you see everything here; the stage shows only what is revealed.
tournament-winner =
    { $count ->
        [one] Winner
       *[other] Joint winners
    }
tournament-bracket = Bracket
tournament-matches = Matches
tournament-groups = Groups
tournament-standings = Standings
tournament-points = Points are the share of opponents that a bot outranked, averaged over its games: 1 if it always finished first, 0 if always last. In a knockout, the round reached counts first.
tournament-cancel = Cancel
tournament-cancel-confirm = Cancel this tournament? It cannot be resumed.
round-number = Round { $round }
round-final = Final
group-number = Group { $group }
group-through = through
bracket-from = From round
bracket-lower = Lower bracket
bracket-bye = bye
bracket-on-score = decided on score
bracket-by-lot = decided by lot
cross-title = Cross table
cross-rows = Rows
cross-columns = Columns
cross-about = A cell has 1 if its row’s bot finished ahead of its column’s, ½ if level and 0 if behind, or the mean if they met more than once. It opens their first match.

stage-title = Stage
stage-leave = Leave the stage
stage-still-in =
    { $count ->
        [one] { $n } bot in the running
       *[other] { $n } bots in the running
    }
reveal-round = Reveal round { $round }
reveal-all = Reveal everything
reveal-all-confirm = Show every result to everyone? They cannot be hidden again.
reveal-waits = Round { $round } is not played yet
round-final-replayed = Final, replayed
bracket-upper = Upper bracket
bracket-disqualified = DQ
tournament-disqualified = disqualified
tournament-cancelled = This tournament was cancelled, and has no winner.
stage-slides = Slides
stage-back = Back
stage-onward = Next
stage-byes = Byes
stage-watch = Watch the deciding game
stage-deciding-game = The deciding game
stage-keys-onward = → the next round’s tables
stage-keys-round = ↑ ↓ choose · Enter watch
stage-keys-reveal = ↑ ↓ choose · Enter watch · R reveal
stage-keys-game = Space pause · − + speed · Enter close
fate-first = first
fate-through = goes through
fate-drops = goes to the lower bracket
fate-again = plays the final again
fate-out = is out
tournament-waiting =
    { $count ->
        [one] It starts once a hand-in has been checked.
       *[other] It starts once { $n } hand-ins have been checked.
    }
