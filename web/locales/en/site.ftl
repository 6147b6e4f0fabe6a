nav-skip = Skip to the content
nav-site = Site
nav-contests = Contests
nav-contest = Contest
nav-start = Get started
nav-admin = Admin
footer-claim = Every game can be replayed and verified.
footer-api = REST API
footer-theme = Theme
footer-language = Language
theme-auto = Auto
theme-light = Light
theme-dark = Dark
live-offline = The server is out of reach. This page will catch up by itself.
list-first = Back to the start
list-pages = Pages
list-next = Next page
form-more = More options
form-save = Save
form-unreachable = The server did not answer. Check your connection and try again; if a file has changed since you chose it, choose it again.
download-csv = Download as CSV
notice-saved = Saved.
bots-count =
    { $count ->
        [one] { $n } bot
       *[other] { $n } bots
    }
games-count =
    { $count ->
        [one] { $n } game
       *[other] { $n } games
    }

column-actions = Actions
column-bot = Bot
column-created = Created
column-fuel = Fuel billed
column-game = Game
column-games = Games
column-interval = 95% interval
column-kind = Kind
column-losses = Lost
column-lost-turns = Lost turns
column-mean-score = Mean score
column-opponent = Opponent
column-played = Played
column-points = Points
column-queued = Waiting
column-rank = Rank
column-rating = Rating
column-real-name = Real name
column-result = Result
column-score = Score
column-seat = Seat
column-seen = Last seen
column-share = Share won
column-started = Started
column-threads = Threads
column-ties = Tied
column-version = Version
column-wait = Longest wait
column-wins = Won

home-title = Bot tournaments
home-headline = Write a bot.
home-headline-end = Watch it play.
home-lead = Program a player in Python, JavaScript, C++ or Rust, right here in your browser, and see it climb the leaderboard. Every game has a replay that shows why you won or lost.
home-leaderboards = See the leaderboards
home-featured = Open this game
home-no-game = The first game will play here as soon as two bots have met.
home-all-contests = All contests
home-steps = Three steps to a first bot
home-rules = Read the rules
step-start = The editor opens on a small bot that already plays. There is nothing to install.
step-play-title = Teach it something
step-play = It is one function, called once a turn. Change it, press Run, and watch its game beside your code.
step-upload-title = Submit it
step-upload = It plays a trial game at once, then joins the leaderboard. Submit again whenever you have a better one.
starter-python = Python starter
starter-javascript = JavaScript starter
starter-rust = Rust starter
starter-c = C starter
starter-cpp = C++ starter
