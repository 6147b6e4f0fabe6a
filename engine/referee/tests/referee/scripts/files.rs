//! A bot's folder: what it reads there, what it may write, and where that ends.

use super::*;

fn refusal(files: &[(&str, &str)]) -> String {
    REFEREE.check(&packed(files), &short()).unwrap_err().to_string()
}

#[test]
fn python_reads_its_folder_in_all_the_usual_ways() {
    let code = r#"
import csv, glob, gzip, importlib.resources, json, os, pathlib, pickle, zipfile
HERE = pathlib.Path(__file__).resolve().parent
class Net: pass
def play():
    with gzip.open("t.gz", "wt") as out: out.write("é" * 999)
    with zipfile.ZipFile("/tmp/t.zip", "w", zipfile.ZIP_DEFLATED) as out: out.write("w.json")
    print(json.load(open("w.json")), (HERE / "w.json").read_text(), os.getcwd() == str(HERE))
    print(list(csv.reader(open(r"data\t.csv"))), os.listdir("data"), glob.glob("*/*.csv"))
    print(importlib.resources.files("data").joinpath("t.csv").read_text().split())
    print(os.path.getsize("w.json"), os.path.isdir("data"), os.path.exists("none"))
    print(len(gzip.open("t.gz", "rt").read()), zipfile.ZipFile("/tmp/t.zip").read("w.json"))
    print(type(pickle.loads(b"c__main__\nNet\n)\x81.")) is Net)
"#;
    let data = [("w.json", "[1]"), ("data/t.csv", "a,b\r\n1,2\r\n"), ("data/__init__.py", "")];
    let expected = "[1] [1] True\n\
        [['a', 'b'], ['1', '2']] ['__init__.py', 't.csv'] ['data/t.csv']\n\
        ['a,b', '1,2']\n3 True False\n999 b'[1]'\nTrue";
    let module = packed(&[&[("bot.py", code)], &data[..]].concat());
    let journal = journals(&module, &settings(json!({"duration": 1, "fuel": 50_000_000})), 1, 1);
    assert_eq!((&journal[0].losses[..], logs(&journal[0])[0]), (&[][..], expected));
}

#[test]
fn javascript_imports_json_and_reads_text_and_bytes() {
    let code = r#"
import w from "./w.json" with { type: "json" };
import { listFiles, readBytes, readText } from "stallmanite";
const late = await import("./parts/" + "late" + ".js");
export function play() {
  console.log(w, readText("d/é.txt"), readBytes("w.json").length, listFiles("d"), late.n);
}"#;
    let files = [
        ("bot.js", code),
        ("w.json", "\u{feff}[1]"),
        ("d/é.txt", "\u{feff}été"),
        ("parts/late.js", "export const n = 7;"),
    ];
    assert_eq!(printed(&packed(&files)), "[ 1 ] été 6 [ 'é.txt' ] 7");
}

#[test]
fn what_is_written_lasts_as_long_as_the_instance_and_no_other_seat_sees_it() {
    let code = r#"
log = open("notes", "a", buffering=1)
log.write("start ")
turns = 0
def play():
    global turns
    turns += 1
    log.write(f"{turns} "); log.flush()
    print(open("notes").read())
    assert turns < 2
"#;
    for journal in journals(&packed(&[("bot.py", code), ("notes", "old ")]), &short(), 1, 2) {
        let firsts = Vec::from_iter(
            logs(&journal).iter().filter_map(|log| log.lines().next()).map(str::trim),
        );
        assert_eq!(firsts, ["old start 1", "old start 1 2", "old start 1", "old start 1 2"]);
    }
}

#[test]
fn writing_and_opening_without_end_meet_their_limits() {
    let bytes = "f = open('x', 'wb')\nwhile True: f.write(bytes(1 << 20))";
    let far = "f = open('x', 'wb', 0)\nf.seek(1 << 50)\nf.write(b'x')";
    let files = "for n in range(2000): open(f'{n}', 'w').close()";
    let folders = "import os\nfor n in range(2000): os.mkdir(f'{n}')";
    for code in [bytes, far, files, folders] {
        assert_has(&refusal(&[("bot.py", code)]), "may write 16 MiB in all, in up to 1,000 files");
    }
    let open = "kept = [open('bot.py', 'rb', 0) for _ in range(300)]";
    assert_has(&refusal(&[("bot.py", open)]), "255 files open at once");
    let reused = "import os\nfor _ in range(1500):\n open('x', 'wb').write(bytes(20_000)); os.remove('x')\n\
        def play(): print('fine')";
    assert_eq!(printed(&py(reused)), "fine");
}

#[test]
fn a_compressed_bomb_ends_at_the_limit_on_memory_which_is_named() {
    let code = "import zlib\npacker = zlib.compressobj(1)\n\
        bomb = b''.join(packer.compress(bytes(1 << 20)) for _ in range(4)) + packer.flush()\n\
        all = [zlib.decompress(bomb) for _ in range(100)]";
    assert_has(
        &refusal(&[("bot.py", code)]),
        "It may use 32 MiB of memory (the setting memory_mib)",
    );
    let code = "const all = []; for (;;) all.push(new Uint8Array(1 << 20));";
    assert_has(&refusal(&[("bot.js", code)]), "32 MiB of memory (the setting memory_mib)");
}

#[test]
fn no_path_leads_to_the_hosts_files() {
    let code = format!(
        "import os\ndef play():\n    print(os.listdir('../../..'), \
         [os.path.exists(up + {:?}) for up in ('', '..', '../../../../..')])",
        env!("CARGO_MANIFEST_DIR")
    );
    assert_eq!(printed(&py(&code)), "['bot', 'tmp'] [False, False, False]");
}

#[test]
fn a_missing_file_is_told_from_one_that_is_misnamed() {
    let python = |path: &str| format!("open({path:?})");
    let javascript =
        |path: &str| format!("import {{ readText }} from 'stallmanite'; readText({path:?})");
    for (main, code) in [("bot.py", python as fn(&str) -> String), ("bot.js", javascript)] {
        let said = |path| refusal(&[(main, &code(path)), ("data/Net.json", "1")]);
        assert_has(&said("C:\\Users\\me\\net.json"), "The bot has a file \"data/Net.json\"");
        assert_has(&said("book.txt"), "hand in the whole folder. Its data files are data/Net.json");
    }
}

#[test]
fn reading_is_paid_for_by_the_byte() {
    let code = "from stallmanite import fuel_left\nroom = bytearray(1 << 20)\n\
        def cost(name):\n    with open(name, 'rb', 0) as f:\n        \
        before = fuel_left(); f.readinto(room); return before - fuel_left()\n\
        def play(): cost('small'); print((cost('large') - cost('small') + 5000) // 10_000)";
    let large = "x".repeat(1_000_000);
    assert_eq!(printed(&packed(&[("bot.py", code), ("small", "x"), ("large", &large)])), "25");
}

#[test]
fn data_past_the_limit_is_refused_with_the_largest_files() {
    let (large, small) = ("x".repeat(1 << 20), "x".repeat(10));
    let files = [("bot.py", "def play(): pass"), ("a.bin", &small), ("b.bin", &large)];
    let refusal = REFEREE.check(&packed(&files), &settings(json!({"data_mib": 1}))).unwrap_err();
    assert_has(
        &refusal.to_string(),
        "1 MiB (the setting data_mib). Its largest files are b.bin, a.bin",
    );
    REFEREE.check(&packed(&files), &settings(json!({"module_kib": 1}))).unwrap();
}

#[test]
fn a_table_of_numbers_as_large_as_a_source_may_be_compiles() {
    let numbers = Vec::from_iter((0..290_000).map(|n| format!("-{}.{:03}", n % 10, n % 997)));
    let table = numbers.join(",");
    assert!((2_000_000..2 << 20).contains(&table.len()));
    assert_eq!(printed(&py(&format!("W = [{table}]\ndef play(): print(len(W))"))), "290000");
    let code = format!("const W = [{table}];\nexport function play() {{ console.log(W.length); }}");
    assert_eq!(printed(&js(&code)), "290000");
}

#[test]
fn the_collector_does_not_walk_what_start_up_built() {
    let python = "import gc\nBOOK = [[n] for n in range(200_000)]\ndef play(): gc.collect(); print(len(BOOK))";
    assert_eq!(printed(&py(python)), "200000");
    // Each turn leaves a megabyte in a cycle, and a collection is due long before memory runs out.
    let javascript = "const book = Array.from({ length: 100_000 }, (_, n) => [n]);\n\
        export function play() { const junk = { book, bytes: new Uint8Array(1 << 20) }; junk.self = junk; }";
    let journal =
        journals(&js(javascript), &settings(json!({"duration": 20, "fuel": 400_000})), 1, 1);
    assert_eq!(journal[0].losses, []);
}

#[test]
fn a_script_on_the_first_runtime_has_no_files_as_when_it_was_stored() {
    let code = "def play():\n    try: open('log', 'w')\n    except OSError: print('none')";
    let earlier = Script::from_module(&py(code)).unwrap().as_released();
    assert_eq!(printed(&earlier[0].to_module()), "none");
}

#[test]
fn a_compiled_module_has_a_folder_only_if_it_carries_one() {
    let code = wat::parse_str(
        r#"(module
        (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
        (import "stallmanite_v1" "log" (func $log (param i32 i32)))
        (memory (export "memory") 1)
        (data (i32.const 0) "w.txt") (data (i32.const 16) "\40\00\00\00\04\00\00\00") (data (i32.const 64) "none")
        (func (export "IaMain")
          (drop (call $open (i32.const 3) (i32.const 0) (i32.const 0) (i32.const 5) (i32.const 0)
            (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 8)))
          (drop (call $read (i32.load (i32.const 8)) (i32.const 16) (i32.const 1) (i32.const 12)))
          (call $log (i32.const 64) (i32.const 4))))"#,
    )
    .unwrap();
    let carrying =
        |text: &str| stallmanite_scripts::with_files(&code, [("w.txt".into(), text.into())]);
    let cache = tempfile::tempdir().unwrap();
    for (module, expected) in
        [(code.clone(), "none"), (carrying("some"), "some"), (carrying("more"), "more")]
    {
        assert_eq!(printed(&module), expected);
        // The disk keeps code alone, so it must not stand in for a module with files.
        let referee = || {
            Referee::new(Some(cache.path()), Compiler::InProcess, stallmanite_languages::runtime)
                .unwrap()
        };
        referee().load(&module).unwrap();
        assert_eq!(referee().loaded(&Digest::of(&module)).is_some(), module == code);
    }
}
