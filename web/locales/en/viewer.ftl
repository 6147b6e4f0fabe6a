viewer-loading = Loading the game…
viewer-cannot-show = This game cannot be shown
viewer-damaged = Its frames arrived damaged or cut short.
viewer-unreachable = Check the connection, and that the server is still running.
viewer-no-journals = The logs could not be loaded.
viewer-retry = Try again
viewer-play = Play
viewer-pause = Pause
viewer-replay = Play again
viewer-back = Previous turn
viewer-forward = Next turn
viewer-turn = Turn
viewer-speed = Speed
viewer-full-screen = Full screen
viewer-link = Copy a link to this turn
viewer-link-copied = Link copied
viewer-link-in-address = The link is in the address bar
viewer-keys = Keyboard shortcuts
viewer-space-key = Space
viewer-shift-keys = Shift ← →
viewer-end-keys = Home, End
viewer-play-or-pause = Play or pause
viewer-step-one = One turn back or on
viewer-step-ten = Ten turns back or on
viewer-start-or-end = The start or the end
viewer-slower-or-faster = Slower or faster
viewer-scores = Scores
viewer-wins = { $bot } wins as { $seat }
viewer-wins-sudden-death = { $bot } wins in sudden death as { $seat }
viewer-draw = A draw
viewer-rank =
    { $ordinal ->
        [one] { $rank }st
        [two] { $rank }nd
        [few] { $rank }rd
       *[other] { $rank }th
    }
viewer-lost-turns =
    { $count ->
        [one] { $n } turn lost
       *[other] { $n } turns lost
    }
viewer-follow = Seat to follow
viewer-next-lost = Next lost turn
viewer-fuel = Fuel per turn
viewer-fuel-used = { $used } of { $budget }
viewer-log = Log
viewer-log-empty = This bot logged nothing. What it prints appears here, turn by turn.
viewer-log-later = Nothing yet: the log starts at turn { $turn }.
viewer-log-private = Only this bot’s team and the contest’s staff can read its log.
viewer-show-marks = Show its marks on the board
viewer-score = Score
viewer-turn-of = Turn { $turn } / { $turns }
viewer-sudden-death = Sudden death
viewer-board = The board of { $title }
viewer-actions = This turn’s actions
viewer-game-over = The game is over.
viewer-scores-alone = { $bot } scores { $score }
viewer-tip-keys = T, Shift T
viewer-next-tip = Describe the next or the previous thing on the board
viewer-refused = The server answered with error { $status }. Try again in a moment.
viewer-help = Symbols and shortcuts
viewer-close = Close
viewer-dismiss = Hide this message
viewer-rules = The game’s rules
viewer-tips = Pointer, or T
viewer-tips-means = Point at something on the board, or press T, to read what it is.
viewer-log-earlier =
    { $count ->
        [one] Show { $n } earlier turn
       *[other] Show more: { $n } earlier turns
    }
viewer-turn-lost = Turn lost: { $reason }
viewer-same-loss = Same error as in turn { $turn }
viewer-first-loss = Only the first is explained: turn { $turn }
viewer-backtrace = Backtrace

game-sudden-death = sudden death
game-sudden-death-won = First place was tied, and { $bot } won the sudden death. The scores are those of the main game.
game-sudden-death-drawn = First place was tied, and nobody won the sudden death.
