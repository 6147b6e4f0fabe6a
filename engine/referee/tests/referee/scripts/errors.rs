//! What a beginner is told.

use super::*;

fn loss(module: &[u8]) -> Loss {
    journal(module).losses.remove(0)
}

#[test]
fn an_uncaught_error_has_the_languages_traceback_with_only_the_users_frames() {
    let main = "import helper\n\ndef play():\n    helper.read()\n";
    let helper = "import json\ndef read():\n    json.loads('x')\n";
    let python = loss(&packed(&[("jdoe.py", main), ("helper.py", helper)]));
    assert_eq!(python.reason, Reason::Trap);
    assert_eq!(python.backtrace, ["read (helper.py:3)", "play (jdoe.py:4)"]);
    assert!(python.message.starts_with(
        "Traceback (most recent call last):\n  File \"jdoe.py\", line 4, in play\n    helper.read()"
    ));
    assert_eq!(python.message.matches("File ").count(), 2, "{}", python.message);
    assert_has(&python.message, "JSONDecodeError: Expecting value");

    let main = "import { read } from './lib/helper.js';\n\nexport function play() {\n  read();\n}";
    let helper = "export function read() {\n  return [null].map((x) => x.y);\n}";
    let script = loss(&packed(&[("jdoe.js", main), ("lib/helper.js", helper)]));
    assert_eq!(script.reason, Reason::Trap);
    let frames = ["<anonymous> (lib/helper.js:2)", "read (lib/helper.js:2)", "play (jdoe.js:4)"];
    assert_eq!(script.backtrace, frames);
    assert!(script.message.starts_with("TypeError: cannot read property 'y' of null\n    at "));
    assert_eq!(script.message.lines().count(), 4, "{}", script.message);
}

#[test]
fn each_way_to_lose_a_turn_names_the_users_function_and_line() {
    use Reason::*;
    let python = |body: &str| {
        py(&format!("import stallmanite, sys\ndef f():\n    {body}\ndef play():\n    f()\n"))
    };
    let script = |body: &str| {
        js(&format!(
            "import * as sdk from 'stallmanite';\nfunction f() {{\n  {body}\n}}\nexport function play() {{ f(); }}"
        ))
    };
    for (module, reason, says) in [
        (python("while True: pass"), OutOfFuel, "endless loop"),
        (python("sum(iter(int, 1))"), OutOfFuel, "endless loop"),
        (python("f()"), Trap, "RecursionError"),
        (
            python("sys.setrecursionlimit(10**8); list(map(lambda _: f(), [0]))"),
            Trap,
            "RecursionError",
        ),
        (python("stallmanite.random(0)"), BadCall, "at least 1"),
        (python("stallmanite.save_int('n', 2**31)"), Trap, "value must be a whole number"),
        (python("exit()"), Exit, "return from play"),
        (python("bytes(1 << 30)"), Trap, "MemoryError\nIt may use 32 MiB of memory"),
        (python("import time; time.sleep(1)"), OutOfFuel, "ran out of"),
        (python("open('/etc/passwd')"), Trap, "Put the file in the folder of the bot"),
        (script("while (true) {}"), OutOfFuel, "endless loop"),
        (script("for (let i = 0; ; i++);"), OutOfFuel, "endless loop"),
        (script("do {} while (true);"), OutOfFuel, "endless loop"),
        (script("return f() + 1;"), Trap, "Maximum call stack size exceeded"),
        (script("sdk.random(0);"), BadCall, "at least 1"),
        (script("sdk.conveyor.belt(3);"), Trap, "pos must be a Pos of two whole numbers, not 3"),
        (script("throw 'up';"), Trap, "Uncaught 'up'"),
        (script("new ArrayBuffer(1 << 30);"), Trap, "out of memory"),
    ] {
        let loss = loss(&module);
        assert_eq!(loss.reason, reason, "{loss:?}");
        assert_has(&loss.message, says);
        assert!(
            matches!(&*loss.backtrace[0], "f (bot.py:3)" | "f (bot.js:3)" | "<lambda> (bot.py:3)"),
            "{loss:?}"
        );
    }
}

#[test]
fn a_long_traceback_is_shortened_and_still_ends_in_the_error() {
    let message = loss(&py("def play(): reply()\ndef reply(): play()")).message;
    assert!(message.lines().count() < 60, "{message}");
    assert_has(&message, "more calls]");
    assert!(message.ends_with("RecursionError: maximum recursion depth exceeded"), "{message}");
}

#[test]
fn a_script_that_cannot_start_is_refused_with_its_file_and_line() {
    for (module, line, says) in [
        (py("\ndef play(:\n    pass"), 2, "SyntaxError: invalid syntax"),
        (py("def play():\n        x = 1\n\ty = 2"), 3, "TabError"),
        (
            py("\nimport networkx"),
            2,
            "No module named 'networkx'. A bot can import its own files, stallmanite, and these modules: abc,",
        ),
        (py("\nimport socket"), 2, "No module named 'socket'"),
        (
            py("\nfrom stallmanite import diplomacy"),
            2,
            "this is a diplomacy bot, and the game here is conveyor",
        ),
        (py("\ndef Play(): pass"), 2, "Should Play be called play?"),
        (py("\ndef play(view): pass"), 2, "play must take no arguments, but it takes view"),
        (py("\ndef play(): yield"), 2, "plain function"),
        (py(""), 0, "there is no function called play"),
        (js("\nlet = = 1;"), 2, "SyntaxError"),
        (js("\nimport fs from 'node:fs';"), 2, "cannot find the module \"node:fs\""),
        (js("\nimport { diplomacy } from 'stallmanite';"), 2, "this is a diplomacy bot"),
        (js("\nimport { convoyer } from 'stallmanite';"), 2, "Could not find export 'convoyer'"),
        (js("\nmodule.exports = {};"), 2, "A bot is an ES module"),
        (js("\nfunction play() {}"), 2, "play is not exported"),
        (js("\nexport function main() {}"), 2, "Should main be called play?"),
        (js("\nexport function play(view) {}"), 2, "play must take no arguments"),
        (js(""), 0, "there is no function called play"),
    ] {
        let examined = REFEREE.examine(&module, &short());
        let file = Script::from_module(&module).unwrap().main().to_owned();
        let refusal = examined.verdict.unwrap_err().to_string();
        assert_has(&refusal, says);
        let [place] = &examined.diagnostics[..] else { panic!("{refusal}") };
        assert_eq!((&place.file, place.line), (&file, line), "{refusal}");
        let start = if line == 0 { format!("{file}: ") } else { format!("{file}, line {line}: ") };
        assert!(refusal.starts_with(&start), "{refusal}");
    }
}

#[test]
fn a_syntax_error_in_a_neighbour_is_placed_there_and_counts_only_if_it_is_imported() {
    let broken = ("old.py", "\n\nx = (");
    let examined = REFEREE.examine(&packed(&[("bot.py", "import old"), broken]), &short());
    let place = &examined.diagnostics[0];
    assert_eq!((&*place.file, place.line, place.column), ("old.py", 3, 5));
    assert_eq!(printed(&packed(&[("bot.py", "def play(): print('old')"), broken])), "old");
}

#[test]
fn a_failed_start_up_shows_what_it_printed() {
    let compiled = module(
        r#"(data (i32.const 0) "loading\n") (func (export "IaMain"))
        (func (export "_initialize") (call $log (i32.const 0) (i32.const 8)) unreachable)"#,
    );
    for module in [py("print('loading')\n1 / 0"), js("console.log('loading'); null.x;"), compiled] {
        let examined = REFEREE.examine(&module, &short());
        assert!(examined.verdict.is_err());
        assert_eq!(examined.output, "loading\n");
    }
}

#[test]
fn a_loop_outside_play_is_named() {
    let refusal = REFEREE.check(&js("\nwhile (true) {}"), &short()).unwrap_err().to_string();
    assert_has(&refusal, "bot.js, line 2: the script's start-up runs out of fuel");
}

#[test]
fn explaining_an_error_changes_nothing_in_the_game() {
    let code = "
from stallmanite import conveyor, random, recover_int, save_int
class Meddling(Exception):
    def __str__(self):
        print('x' * 5000)
        save_int('n', random(9))
        return 'meddled'
def play():
    if conveyor.turn() == 0: raise Meddling
    print('y' * 5000)
    conveyor.act(recover_int('n') or random(6))";
    let settings = settings(json!({"duration": 2, "log_game_kib": 10}));
    let mut fixture = fixture(&settings, 1, &[entrant("bot", &py(code))]);
    let explained = REFEREE.run(&fixture).unwrap();
    assert_has(&explained.journals[0].as_ref().unwrap().losses[0].message, "Meddling");
    fixture.keep_journals = false;
    assert_eq!(REFEREE.run(&fixture).unwrap().replay, explained.replay);
}

#[test]
fn a_module_for_an_unknown_runtime_or_cut_off_is_called_that() {
    let mut module = py("def play(): pass");
    let refusal = |module: &[u8]| REFEREE.check(module, &short()).unwrap_err().to_string();
    assert_has(&refusal(&module[..module.len() - 3]), "cut off");
    module[60] = b'x';
    assert_has(&refusal(&module), "python runtime that this release does not have");
}
