contests-empty = No contest is open yet. You can already write a bot and play it on your own machine.
contest-open = Open
contest-upcoming = Opens soon
contest-closed = Closed
contest-bots = Bots
contest-games = Ranked games
contest-no-leader = First place is there for the taking.
contest-settings = Game settings
tab-leaderboard = Leaderboard
tab-tournaments = Tournaments
tab-games = Games
tab-rules = Rules
tab-manage = Manage

board-empty = No bot has entered yet. Upload the first one.
board-close = Too close to the next bot to tell which is stronger
board-close-pair = The games so far cannot tell { $first } and { $second } apart.
rating-title = What a rating means
rating-about = A rating is a bot’s strength, estimated from all its ranked games. The average bot has 1500, and a bot 200 above another should finish ahead of it in about three games out of four.
rating-about-interval = The bar shows where the true strength lies, 19 times out of 20; more games make it shorter. The sign ≈ joins neighbours that cannot yet be told apart. A provisional bot is unbeaten, or no games link it to the others, so its rating is a rough guess.
rating-between = From { $low } to { $high }
rating-provisional = provisional
rating-none = No ranked game yet

upload-title = Your bot
upload-sign-in = You need an account to enter a bot. It takes a login and a password.
upload-join = Join the contest
upload-add-source = With a .wasm file: hand in its source too
upload-send = Upload
upload-checking = Sending your bot…
upload-accepted = Version { $version } passed the checks.
upload-rank = Rank { $rank } of { $n }
upload-other-active = Version { $version } is the one that plays.
field-code = Join code
hint-code = The organiser has it.
field-file = File
field-module = Drop your source files, their folder or a zip here
hint-module = .py, .js, .cpp, .c, .rs, .zip or .wasm
field-bot_name = Bot’s name
hint-bot_name = The same name makes a new version.
field-source = Source
hint-source = One file or a zip, kept for the organiser and never run.
notice-joined = You have joined the contest.
trial-playing = Playing its trial game…
trial-score = Trial score
trial-place = Place
trial-watch = Watch the trial and read its log
trial-warning = This version lost most of its turns. The trial’s log says why.
trial-go-back = Go back to version { $version }

bot-byline = { $owner } · v{ $version }
bot-byline-mine = { $owner } (you) · v{ $version }
bot-disqualified = Disqualified
bot-versions = Versions
bot-all-versions = All versions
bot-upload = Upload a new version
bot-recent-games = Recent games
bot-all-games = All its games
bot-no-games = It has not played yet. Challenge it to see it in action.
bot-head-to-head = Head to head
bot-no-lost-turns = This version has lost no turn in a ranked game.
bot-manage = Take it out of the contest
bot-withdraw = Withdraw this bot
bot-withdraw-about = A withdrawn bot leaves the leaderboard. Its past games stay.
bot-withdraw-confirm = Withdraw { $name } from the contest?
bot-disqualify = Disqualify
bot-reinstate = Lift the disqualification
field-reason = Reason
hint-reason = Shown on this page.
version-active = active
version-activate = Make active
version-module = Module
notice-activated = That version now plays.
notice-withdrawn = The bot is withdrawn.
challenge-about = An unranked match, played at once. It changes no rating.
challenge-sign-in = Sign in to challenge
challenge-start = Challenge
challenge-nobody = Nobody
field-opponent = Opponent
field-other_opponent = Another opponent

reason-trap = Crash
reason-out_of_fuel = Out of fuel
reason-stack = Stack overflow
reason-bad_call = Bad call
reason-exit = Exit
reason-too_slow = Too slow
reason-refused = Refused action
advice-trap = It crashed or panicked. A game’s log shows where.
advice-out_of_fuel = It needed more time than a turn has. Its log says how long a turn lasts, and where the bot was.
advice-stack = It recursed too deeply. Look for a missing base case.
advice-bad_call = It gave the API an argument that has no answer, such as an index out of range, or an action that the game’s rules could not read.
advice-exit = It called exit. Return from the turn’s function instead.
advice-too_slow = It used up the game’s processor time.
advice-refused = The game’s rules refused its action. A game’s log says why.

kind-trial = Trial
kind-challenge = Challenge
kind-ladder = Ladder
kind-tournament = Tournament
match-trial = Trial
match-challenge = Challenge
match-ladder = Ladder match
match-tournament = Match
match-playing = Its games will appear here once they are played…
match-failed = A match could not be played. This is no bot’s fault and counts as no loss. Staff can see why under Manage › Faults.
match-cancelled = This match was cancelled before it was played.
match-advanced =
    { $count ->
        [one] { $bots } wins the table
       *[other] { $bots } go on
    }
match-on-score = The bots were level on points, so the higher mean score decided.
match-by-lot = The bots were still level after the extra seeds, so a seeded lot decided.
match-tie-breaks =
    { $count ->
        [one] The match was level, and went on for one more seed.
       *[other] The match was level, and went on for { $n } more seeds.
    }
games-empty = No game has been played yet. Upload a bot and its trial will be the first.
game-title = Game { $id }
game-siblings = Games of this match
game-flagged = A bot was too slow, and again when the game was replayed. The result may therefore depend on the server’s speed.
game-export = Download as data
game-download = Download the replay
viewer-needs-scripts = The replay needs JavaScript.
