kind-run = Run
kind-practice = Practice
kind-marking = Marking
match-run = Run
match-practice = Practice match
match-marking = Marked match
login-mine = { $login } (you)
team-rename = Rename the team
field-new_team_name = The team’s new name
people-move = Move to another team
people-deleted = Account deleted
ruling-team_renaming = Team renamed
ruling-withholding = Bot no longer published
ruling-go_on = Started without waiting for extensions
field-move_teams = Move those already enrolled to the list’s teams
import-confirm = Someone made this account for themselves. Tick if you know that it is this student’s.
extensions-running = These teams can still hand in. The tournament will wait for them, so that they do not play with an old version.
field-ignore_extensions = Do not wait: take their versions as they are now
extensions-awaited = The tournament waits for teams that have an extension, until:
extensions-go-on = Start now, with their present versions
marks-no-source = No source
marks-resembles = Resembles { $bots }
source-unverified = Unverified source
source-unverified-about = This bot came as a ready module. The server did not build it, so any source that was sent with it may not be what plays.
milestone-forfeited = { $count ->
    [one] One game earns nothing, since the bot lost most of its turns in it.
    *[other] { $count } games earn nothing, since the bot lost most of its turns in them.
    }
field-published_bots = Scripts and opponents to publish too
hint-published_bots = One name on each line. Anyone will be able to read a script’s code, comments and all.
publication-title = Publishing
publication-about = When the contest is over, staff may publish the bots so that anyone can verify the games. This bot’s module is its source code, so it stays private unless its team agrees or staff name it.
publication-agreed = Once the contest is published, anyone can download every version of this bot, and read its code if it is a script.
publication-agree = Agree to publish its code
publication-withhold = Keep it private
publication-confirm = Let anyone read the code of every version of { $name }, comments and all, once the contest is published?
counted-none = No version of this bot counts: all came under an extension that was taken back.
package-warnings = The game is stored, but its check found what may spoil a contest:
