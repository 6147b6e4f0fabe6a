//! Each file in `tests/modules` gives the outcome on its first line.

use serde_json::json;

use crate::*;

fn refusal(bytes: &[u8], settings: &Settings) -> String {
    match REFEREE.check(bytes, settings) {
        Err(CheckError::Refused(Refusal(cause))) => cause.to_string(),
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn each_module_gives_the_outcome_on_its_first_line() {
    let settings = settings(json!({"duration": 2}));
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/modules");
    let mut seen = 0;
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let (expected, detail) = text.lines().next().unwrap()[3..].split_once(": ").unwrap();
        let bytes = wat::parse_str(&text).unwrap();
        seen += 1;
        if expected == "refused" {
            let message = refusal(&bytes, &settings);
            assert!(message.contains(detail.trim_matches('"')), "{path:?}: {message}");
            continue;
        }
        let outcome = play(&settings, 1, &[entrant("bot", &bytes), idle()]).replay.result().clone();
        let lost = if expected == "plays" { json!({}) } else { json!({expected: 8}) };
        assert_eq!(json!(outcome.seats[0].lost_reasons), lost, "{path:?}");
        assert_eq!(outcome.seats[1].lost_turns, 0, "{path:?} harmed its neighbour");
    }
    assert!(seen > 40);
}

#[test]
fn a_file_that_is_no_module_is_called_what_it_is() {
    let utf16: Vec<u8> =
        "\u{feff}#include \"ia_user.h\"".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let source = "use your bot's source file";
    for (bytes, called, advice) in [
        (&b""[..], "empty", "saved"),
        (b"// d\xe9j\xe0\r\n#include \"ia_user.h\"\r\n", "C++ source", "end in .cpp"),
        (&utf16, "C++ source", "end in .cpp"),
        (b"\xef\xbb\xbfuse stallmanite_sdk::conveyor;", "Rust source", "end in .rs"),
        (b"def play():\n    pass", "Python source", "end in .py"),
        (b"public class Bot {}", "Java", "written in Python, JavaScript, C++, C or Rust"),
        (b"\xca\xfe\xba\xbe\0\0\0\x41", "Java", "written in Python"),
        (b"My report", "a text file", source),
        (b"%PDF-1.7", "a PDF document", source),
        (b"PK\x03\x04 [Content_Types].xml", "an office document", source),
        (b"\x89PNG\r\n", "a picture", source),
        (b"Rar!\x1a", "a RAR archive", source),
        (b"(module)", "WebAssembly text", "wat2wasm"),
        (b"\x7fELF\x02\x01", "native executable or library for Linux", source),
        (b"MZ\x90\0", "native executable or library for Windows", source),
        (b"\xca\xfe\xba\xbe\0\0\0\x02", "native executable or library for macOS", source),
        (b"\xcf\xfa\xed\xfe", "native executable or library for macOS", source),
        (b"PK\x03\x04", "zip archive", "end in .zip"),
        (b"\0asm\x0d\0\x01\0", "component", "stallmanite build"),
        (b"\x01\x02\x03", "not a WebAssembly module", source),
    ] {
        let message = refusal(bytes, &settings(json!({})));
        assert!(message.contains(called) && message.contains(advice), "{message}");
    }
}

#[test]
fn a_module_cut_inside_any_section_is_called_cut_off() {
    let text = r#"(module (memory (export "memory") 1) (func (export "IaMain") nop nop))"#;
    let bytes = wat::parse_str(text).unwrap();
    // After the header or the types, what is left is a whole, empty module.
    for length in (1..bytes.len()).filter(|length| ![8, 14].contains(length)) {
        let message = refusal(&bytes[..length], &settings(json!({})));
        assert!(message.contains("cut off"), "{length} bytes: {message}");
    }
}

#[test]
fn the_size_and_memory_limits_are_the_contests() {
    let data = "x".repeat(2048);
    let text = format!(
        r#"(module (memory (export "memory") 32) (data (i32.const 0) "{data}") (func (export "IaMain")))"#
    );
    let bytes = wat::parse_str(text).unwrap();
    assert!(REFEREE.check(&bytes, &settings(json!({"module_kib": 3, "memory_mib": 2}))).is_ok());
    // Data segments that do not fit beside the code count as data, as `include_bytes!` needs.
    assert!(REFEREE.check(&bytes, &settings(json!({"module_kib": 2}))).is_ok());
    let huge = module(&format!(r#"(data "{}") (func (export "IaMain"))"#, "x".repeat(2 << 20)));
    assert!(
        refusal(&huge, &settings(json!({"module_kib": 2, "data_mib": 1})))
            .contains("2049 KiB of data, and the limit is 1 MiB (the setting data_mib)")
    );
    assert!(
        refusal(&bytes, &settings(json!({"module_kib": 2, "data_mib": 0})))
            .contains("too large: 3 KiB, and the limit is 2 KiB")
    );
    assert!(
        refusal(&bytes, &settings(json!({"memory_mib": 1})))
            .contains("2 MiB of memory, and the limit is 1 MiB")
    );
}

/// The compiler keeps all 600 products alive across the call, in a frame far larger than the
/// function's locals suggest.
#[test]
fn the_counter_stops_a_huge_frame_before_the_native_stack_does() {
    let products: String = (3..603)
        .map(|n| format!("(f64.store (i32.const 8) (f64.mul (local.get 0) (f64.const {n})))"))
        .collect();
    let deep = entrant(
        "deep",
        &module(&format!(
            r#"(func $down (param f64)
             (call $save_int (i32.const 0) (i32.const 0) (i32.trunc_f64_s (local.get 0)))
             {products} (call $down (f64.add (local.get 0) (f64.const 1))) {products})
           (func (export "IaMain")
             (i32.store (i32.const 0) (i32.wrap_i64 (call $recover_int (i32.const 0) (i32.const 0))))
             (call $mark (i32.load (i32.const 0)) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))
             (call $down (f64.const 1)))"#
        )),
    );
    let (seat, journal) = solo(json!({"duration": 1, "fuel": 100_000_000}), deep);
    assert_eq!(json!(seat.lost_reasons), json!({"stack": 4}));
    // A call, one local, three operands and 6,010 operators.
    let slots = 64 + 1 + 3 + 6010 / 16;
    assert_eq!(journal.logs[1].marks[0].x, 2_000_000 / slots, "the depth follows from the code");
}
