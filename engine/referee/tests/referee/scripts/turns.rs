//! What lasts, what follows the seed, and what a script is allowed.

use super::*;

#[test]
fn globals_last_until_a_turn_is_lost_and_start_up_then_runs_again() {
    let python = "
from stallmanite import conveyor, recover_int, save_int
print('start', SAVED)
count = 0
def play():
    global count
    count += 1
    print(count)
    save_int('n', count)
    if conveyor.turn() == 1: raise ValueError";
    let script = "
import { conveyor, recoverInt, saveInt } from 'stallmanite';
console.log('start', SAVED);
let count = 0;
export function play() {
  console.log(++count);
  saveInt('n', count);
  if (conveyor.turn() === 1) throw new Error();
}";
    // The first of each pair restarts from a snapshot, and the second from bytecode.
    for (module, again) in [
        (py(&python.replace("SAVED", "0")), "start 0\n1"),
        (py(&python.replace("SAVED", "recover_int('n') or 0")), "start 2\n1"),
        (js(&script.replace("SAVED", "0")), "start 0\n1"),
        (js(&script.replace("SAVED", "recoverInt('n') ?? 0")), "start 2\n1"),
    ] {
        for journal in journals(&module, &short(), 1, 2) {
            assert_eq!(logs(&journal), ["start 0\n1", "2", again, "2"]);
        }
    }
}

#[test]
fn start_up_sees_its_own_games_settings_and_seat() {
    for (asks, second_seat) in [("0", 0), ("int(c.seat())", 1)] {
        let code = format!(
            "from stallmanite import conveyor as c
print(c.local_size(), c.board.terrain_size(), c.duration(), c.rounds(), {asks})
def play(): pass"
        );
        for (size, board) in [(5, 14), (7, 18)] {
            let settings = settings(json!({"duration": 1, "local_size": size}));
            let journals = journals(&py(&code), &settings, 1, 2);
            assert_eq!(logs(&journals[1]), [format!("{size} {board} 1 3 {second_seat}")]);
        }
    }
}

#[test]
fn chance_follows_the_seed_and_seat() {
    for module in [
        py("import random\ndef play(): print(random.random())"),
        py("import random\nx = random.random()\ndef play(): print(x)"),
        py("def play(): print(list(set('abcdefghijklmnopqrstuvwxyz')))"),
        js("export function play() { console.log(Math.random()); }"),
        js("const x = Math.random();\nexport function play() { console.log(x); }"),
    ] {
        let first_lines = |seed| -> Vec<String> {
            journals(&module, &short(), seed, 2).iter().map(|seat| logs(seat)[0].into()).collect()
        };
        let (once, other_seed) = (first_lines(1), first_lines(2));
        assert_eq!(once, first_lines(1));
        assert_ne!(once[0], once[1]);
        assert_ne!(once[0], other_seed[0]);
    }
}

#[test]
fn what_cpython_keeps_the_same_everywhere_is_the_same_here() {
    let code = "
import random
def play():
    random.seed(1)
    words = {str(n) for n in range(500)}
    assert sorted(words) == sorted(map(str, range(500))) and [w for w in words] == list(words)
    print({3, 1, 2}, random.random(), random.Random(2).randrange(1000))";
    assert_eq!(printed(&py(code)), "{1, 2, 3} 0.13436424411240122 978");
}

#[test]
fn a_game_is_the_same_whether_or_not_its_start_was_kept() {
    let module =
        py("import random\nprint('hi')\ndef play(): print({random.random(), 'a'}, id(object()))");
    let warm = journals(&module, &short(), 3, 1);
    let fresh = Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap();
    let bot = Entrant { name: "bot".into(), bot: fresh.load(&module).unwrap() };
    assert_eq!(
        fresh.run(&fixture(&short(), 3, &[bot])).unwrap().journals[0].as_ref(),
        warm.first()
    );
}

#[test]
fn a_script_has_its_factor_of_the_fuel_and_is_billed_that_for_a_lost_turn() {
    let spins = entrant("bot", &py("def play():\n    while True: pass"));
    for (factor, budget) in [(json!(null), 1_000_000), (json!(3), 300_000)] {
        let settings =
            settings(json!({"duration": 1, "fuel": 100_000, "script_fuel_factor": factor}));
        let played = play(&settings, 1, &[spins.clone(), idle()]);
        let budgets = [0, 1].map(|seat| played.journals[seat].as_ref().unwrap().budget);
        assert_eq!(budgets, [budget, 100_000]);
        assert_eq!(played.replay.result().seats[0].fuel, 4 * budget);
    }
}

#[test]
fn two_thousand_lines_with_dataclasses_start_under_the_smallest_budget() {
    let class = |n| {
        let method = |m| {
            format!(
                "    def m{m}(self, z: int) -> int:\n        if z > {m}:\n            return sum(i * self.x for i in range(z))\n        return len(self.y)\n"
            )
        };
        format!(
            "@dataclass(frozen=True, order=True)\nclass C{n}:\n    x: int\n    y: str = ''\n{}",
            (0..9).map(method).collect::<String>()
        )
    };
    let classes: String = (0..50).map(class).collect();
    let code = format!("from dataclasses import dataclass\n{classes}def play(): pass\n");
    assert!(code.lines().count() > 2000);
    REFEREE.check(&py(&code), &settings(json!({"fuel": 1000}))).unwrap();
}

#[test]
fn a_script_has_the_contests_memory_beside_its_runtime() {
    let takes = |mib: u32| {
        let module =
            py(&format!("def play(): global x; x = x or bytearray({mib} << 20)\nx = None"));
        journals(&module, &settings(json!({"duration": 1, "memory_mib": 8})), 1, 1)[0]
            .losses
            .is_empty()
    };
    assert_eq!([takes(7), takes(12)], [true, false]);
}

#[test]
fn memoised_recursion_goes_as_deep_as_python_allows() {
    let code = "
import functools
@functools.cache
def depth(n): return n and depth(n - 1) + 1
def play(): print(depth(900))";
    assert_eq!(printed(&py(code)), "900");
}

#[test]
fn every_module_that_a_missing_import_lists_can_be_imported() {
    let refusal = REFEREE.check(&py("import networkx"), &short()).unwrap_err().to_string();
    let (_, modules) = refusal.split_once("these modules: ").unwrap();
    for promised in "collections dataclasses enum functools heapq bisect itertools math random re json copy statistics typing".split(' ') {
        assert!(modules.split(", ").any(|listed| listed == promised), "{promised}");
    }
    let code = format!(
        "import {modules}\ndef play(): print(statistics.mean([1, 2]), re.sub('a', 'é', 'ab'))"
    );
    assert_eq!(printed(&py(&code)), "1.5 éb");
}

#[test]
fn a_bot_may_have_packages_and_be_named_like_a_module_of_the_library() {
    let main = "import random, queue\nfrom ai.search import best\ndef play(): print(random.randint(1, 1), queue.OWN, best)\nif __name__ == '__main__': 1 / 0";
    let files = [
        ("random.py", main),
        ("queue.py", "OWN = 2"),
        ("ai/search.py", "from .weights import W as best"),
        ("ai/weights.py", "W = 3"),
    ];
    assert_eq!(printed(&packed(&files)), "1 2 3");
}

#[test]
fn a_script_finds_no_variable_process_or_other_bot() {
    let code = "
import builtins, os, sys
def fails(attempt):
    try: attempt()
    except (OSError, ImportError, AttributeError): return True
def play():
    attempts = [lambda: open('/tmp/note'), lambda: os.listdir('/etc'),
        lambda: os.read(0, 1), lambda: os.system('true'), lambda: __import__('subprocess'),
        lambda: __import__('ctypes'), lambda: __import__('_socket')]
    print(all(map(fails, attempts)), dict(os.environ), hasattr(builtins, 'note'))
    builtins.note = open('/tmp/note', 'w')";
    for journal in journals(&py(code), &short(), 1, 2) {
        assert_eq!(logs(&journal)[0], "True {} False");
    }
    let code = "export function play() {
  console.log(['std', 'os', 'process', 'require', 'fetch', 'note'].filter((name) => name in globalThis));
  globalThis.note = 1;
}";
    for journal in journals(&js(code), &short(), 1, 2) {
        assert_eq!(logs(&journal)[0], "[]");
    }
}

#[test]
fn printing_goes_to_the_log_as_plain_text() {
    let code = "import sys\ndef play(): print('é', 1, sep='-'); print([None], file=sys.stderr)";
    assert_eq!(printed(&py(code)), "é-1\n[None]");
    let code = "export async function play() { await 0; console.error('é', 1, { a: [null, 's'] }, structuredClone(new Set([2]))); }";
    assert_eq!(printed(&js(code)), "é 1 { a: [ null, 's' ] } Set(1) { 2 }");
}

#[test]
fn losing_turns_on_purpose_buys_no_time_and_a_slow_start_up_is_only_delayed() {
    // It saves, crashes, and spends all that it can in the start-up that follows.
    let code = |most: u64| {
        format!(
            "import stallmanite as sdk
seen = sdk.recover_int('seen')
had = sdk.fuel_left()
if seen:
    while had - sdk.fuel_left() < min({most}, had - 30_000_000): b'x' * 1_000_000
    print(had - sdk.fuel_left())
def play():
    sdk.save_int('seen', 1)
    raise ValueError"
        )
    };
    let spent = |most| {
        let padding = "x".repeat(8 << 20);
        let module = packed(&[("bot.py", &code(most)), ("padding", &padding)]);
        let journal = journals(&module, &settings(json!({"duration": 10})), 1, 1).remove(0);
        Vec::from_iter(
            logs(&journal).iter().filter_map(|log| log.lines().next()?.parse::<u64>().ok()),
        )
    };
    // One start-up's 2,000 million, and the 50 million of each of its 40 turns.
    let greedy = spent(u64::MAX);
    assert!((2_000_000_000..4_100_000_000).contains(&greedy.iter().sum::<u64>()), "{greedy:?}");
    assert_eq!(spent(900_000_000).len(), 4);
}
