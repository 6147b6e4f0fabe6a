//! What a package shares with its bots: `lib/`, its rules and its data.

use super::*;

const MANIFEST: &str = "name = 'walk'\ntitle = 'Walk'\ndescription = 'A test.'\nseats = ['a', 'b']\n\
    fewest_seats = 2\nmost_turns = 1\nfuel = 5_000_000\npicture = [100, 100]\n";
const PYTHON: &str = "
import stallmanite, tools
class Game:
    def __init__(self, seats, settings):
        self.over, self.map = False, open('maps/a.lay').read() + tools.MARK
    def to_move(self): return [] if self.over else [0, 1]
    def view(self, seat): return self.map
    def step(self, actions): self.over = True
    def scores(self): return [0, 0]
    def draw(self): return []
";
const JAVASCRIPT: &str = "
import { readText } from 'stallmanite';
import { MARK } from './lib/tools.js';
export class Game {
  map = readText('maps/a.lay') + MARK;
  toMove() { return this.over ? [] : [0, 1]; }
  view() { return this.map; }
  step() { this.over = true; }
  scores() { return [0, 0]; }
  draw() { return []; }
}";

fn package(files: &[(&str, &str)]) -> Package {
    let all = [&[("game.toml", MANIFEST), ("maps/a.lay", "#.")], files].concat();
    Package::new(all.iter().map(|&(path, text)| (path.to_owned(), text.into()))).unwrap()
}

fn game(files: &[(&str, &str)]) -> Settings {
    Settings::defaults(&REFEREE.describe(&package(files)).unwrap())
}

#[test]
fn one_module_gets_the_library_and_the_rules_of_whichever_version_it_plays() {
    let python = py("import tools\nfrom game import Game\n\
        def play(view): print(view, tools.MARK, Game(2, {}).view(0))");
    let javascript = js("import { MARK } from 'tools';\nimport { Game } from 'game';\n\
        export function play(view) { console.log(view, MARK, new Game().view()); }");
    for mark in ["1", "2"] {
        let (in_python, in_javascript) =
            (format!("MARK = '{mark}'"), format!("export const MARK = '{mark}';"));
        for (bot, files) in [
            (&python, [("game.py", PYTHON), ("lib/tools.py", &in_python)]),
            (&javascript, [("game.js", JAVASCRIPT), ("lib/tools.js", &in_javascript)]),
        ] {
            let journal = journals(bot, &game(&files), 1, 2).remove(0);
            assert_eq!(logs(&journal), [format!("#.{mark} {mark} #.{mark}")]);
        }
    }
}

#[test]
fn an_error_in_the_library_names_its_file_and_a_copy_that_hides_it_is_warned_of() {
    let game = game(&[("game.py", PYTHON), ("lib/tools.py", "MARK = ''\ndef f(): 1 / 0")]);
    let examined = REFEREE.examine(&py("import tools\ntools.f()"), &game);
    assert_has(
        &examined.traceback,
        "File \"/game/lib/tools.py\", line 2, in f\n    def f(): 1 / 0",
    );

    let copies =
        [("bot.py", "import game, tools\ndef play(view): pass"), ("game.py", ""), ("tools.py", "")];
    let warnings = REFEREE.examine(&packed(&copies), &game).warnings;
    assert_has(&warnings[0].message.to_string(), "this file hides game.py");
    assert_has(&warnings[1].message.to_string(), "this file hides lib/tools.py");
}

#[test]
fn a_bot_reads_the_rules_and_their_files_and_no_house_bot() {
    let files = [("game.py", PYTHON), ("lib/tools.py", "MARK = ''"), ("bots/secret.py", "")];
    let bot =
        py("import glob\ndef play(view): print(sorted(glob.glob('/**/*.*', recursive=True)))");
    let seen = "['/bot/bot.py', '/bot/maps/a.lay', '/game/game.py', '/game/lib/tools.py', '/game/maps/a.lay']";
    assert_eq!(logs(&journals(&bot, &game(&files), 1, 2)[0]), [seen]);
}
