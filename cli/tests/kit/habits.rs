//! What people bring from other contests and other languages.

use crate::cpp_rules::{first_log, play};
use crate::folder::{Folder, assert_has};

#[test]
fn competitive_programmers_bots_lose_no_turn() {
    let folder = Folder::new();
    folder.write("gcd.cpp", include_str!("habits/gcd.cpp"));
    folder.write("file.cpp", include_str!("habits/bits-fstream.cpp"));
    folder.write("clock.cpp", include_str!("habits/clock-budget.cpp"));
    play(&folder, "file.cpp gcd.cpp clock.cpp");
}

#[test]
fn a_search_that_watches_the_clock_uses_that_share_of_its_fuel() {
    let folder = Folder::new();
    let cpp = "#include <chrono>\n#include \"ia_user.h\"\nusing namespace std::chrono;\n\
               void IaMain() { auto start = steady_clock::now(); while (steady_clock::now() - start < 100ms); }";
    let python = "import time\ndef play():\n    start = time.time()\n    while time.time() - start < 0.1:\n        pass";
    let javascript =
        "export function play() { const start = Date.now(); while (Date.now() - start < 100); }";
    folder.write("a.cpp", cpp).write("a.py", python).write("a.js", javascript);
    for seat in
        play(&folder, "a.cpp a.py a.js --set duration=1 --replay r")["seats"].as_array().unwrap()
    {
        let share =
            seat["fuel"].as_f64().unwrap() / 4.0 / seat["journal"]["budget"].as_f64().unwrap();
        assert!((0.39..0.41).contains(&share), "{share} for {}", seat["seat"]);
    }
    folder.run("verify r a.cpp a.py a.js").succeeds();
}

#[test]
fn the_one_header_has_its_extensions_and_cpp20() {
    let code = r#"#include <bits/stdc++.h>
        #include "ia_user.h"
        using namespace std;
        template <integral T> T twice(T n) { return 2 * n; }
        void IaMain() {
          ifstream weights("weights.txt");
          int n = 7, all[] = {1, 2, 3};
          weights >> n;
          cout << __gcd(12, 18) << __gcd(12LL, 8LL) << __gcd(9u, 6u) << __lg(1024) << __lg(1LL << 40)
               << ' ' << n << weights.is_open() << ' ' << twice(span(all).back()) << popcount(7u);
        }"#;
    let folder = Folder::new();
    assert_eq!(first_log(&play(folder.write("a.cpp", code), "a.cpp")), "6431040 70 63");
}

#[test]
fn streams_link_dates_money_and_wide_numbers_only_for_a_bot_that_uses_them() {
    let folder = Folder::new();
    let size_of = |body: &str, log: &str| {
        let head = "#include <bits/stdc++.h>\n#include \"ia_user.h\"\nusing namespace std;";
        let turn = format!("tm day = {{}}; day.tm_year = 105; double n = 0; {body}");
        folder.write("a.cpp", format!("{head}\nvoid IaMain() {{ {turn} }}"));
        folder.run("build a.cpp").succeeds();
        assert_eq!(first_log(&play(&folder, "a.wasm --set duration=1")), log);
        std::fs::metadata(folder.path("a.wasm")).unwrap().len()
    };
    let plain = size_of(r#"istringstream("1.5") >> n; cout << setw(4) << n << flush;"#, " 1.5");
    for (body, log) in [
        (r#"cout << put_time(&day, "%Y") << flush;"#, "2005"),
        (
            r#"istringstream in("07"); in >> get_time(&day, "%d"); cout << day.tm_mday << flush;"#,
            "7",
        ),
        ("cout << put_money(12.0L) << flush;", "12"),
        (
            "wostringstream out; out << 2.5; wistringstream(out.str()) >> n; cout << n << flush;",
            "2.5",
        ),
    ] {
        assert!(size_of(body, log) > plain + 80_000, "{body}");
    }
}

#[test]
fn a_source_that_cpp20_refuses_is_built_as_cpp17() {
    let code =
        "#include \"ia_user.h\"\nint concept = 4;\nvoid IaMain() { printf(\"%d\", concept); }";
    let folder = Folder::new();
    assert_eq!(first_log(&play(folder.write("a.cpp", code), "a.cpp")), "4");
}

#[test]
fn a_folders_sources_are_linked_but_not_its_other_programs() {
    let folder = Folder::new();
    let main = "#include \"ia_user.h\"\n#include \"part.cpp\"\nint far();\n\
                void IaMain() { printf(\"%d\", far() + near()); }";
    folder.write("a/main.cpp", main).write("a/part.cpp", "int near() { return 1; }");
    folder.write("a/far.cc", "#include \"ia_user.h\"\nint far() { return LOCAL_SIZE; }");
    folder.write("a/test.cpp", "int far() { return 0; }\nint main() {}");
    assert_eq!(first_log(&play(&folder, "a")), "6");
    folder.run("build a/main.cpp").fails(1, "name the folder");
    folder
        .write("a/far.cc", "\nint far() { return oops; }")
        .run("build a")
        .fails(1, "a/far.cc:2:20");

    folder.write(
        "c/bot.c",
        "#include \"ia_user.h\"\nint far(void);\nvoid IaMain(void) { printf(\"%d\", far()); }",
    );
    folder.write(
        "c/far.c",
        "#include \"ia_user.h\"\nint far(void) { int class = LOCAL_SIZE; return class; }",
    );
    assert_eq!(first_log(&play(&folder, "c")), "5");
}

#[test]
fn the_c_starter_plays_as_the_cpp_one() {
    let folder = Folder::new();
    let [c, cpp] = ["c", "cpp"].map(|language| {
        folder.run(&format!("new in-{language} --lang {language}")).succeeds();
        play(&folder, &format!("in-{language}"))["seats"][0]["score"].clone()
    });
    assert_eq!(c, cpp);
}

#[test]
fn rusts_print_is_warned_of_and_its_clock_names_the_sdks() {
    let folder = Folder::new();
    folder.run("new a").succeeds();
    let code = "stallmanite_sdk::bot!(play);\nfn play() {\n    println!();\n    \
                std::hint::black_box(std::time::Instant::now());\n}";
    let ran = folder.write("a/src/lib.rs", code).run("play a --set duration=1");
    assert_has(&ran.stderr, &["use stallmanite_sdk::log!", "a/src/lib.rs:3"]);
    assert_has(&ran.succeeds(), &["stallmanite_sdk::Instant"]);
}
