use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::support::{repository, shared, stallmanite};
use crate::{json_lines, run, run_on};

const GOOD: &str = r#"{"id":"good","phase":"S1901M","units":{"FRANCE":["A PAR"]},"steps":[{"orders":{"FRANCE":["Par-Bur"]}}]}"#;

fn meets_every_expectation(file: &Path) {
    let text = fs::read_to_string(file).unwrap();
    let (cases, answers) =
        (json_lines(&text), json_lines(&run_on(&["adjudicate"], &text).succeeds()));
    assert_eq!(answers.len(), cases.len());
    for (case, answer) in cases.iter().zip(&answers) {
        assert_eq!(answer["id"], case["id"]);
        for (i, step) in case["steps"].as_array().unwrap().iter().enumerate() {
            for (key, expected) in step["expect"].as_object().unwrap() {
                assert_eq!(
                    &answer["steps"][i][key], expected,
                    "{key} in step {i} of {}",
                    case["id"]
                );
            }
        }
    }
}

#[test]
fn the_random_games_come_out_right() {
    meets_every_expectation(&repository().join("engine/rules/tests/diplomacy/random-games.jsonl"));
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn the_datc_and_the_real_games_come_out_right_from_shared() {
    for name in ["diplomacy/datc.jsonl", "diplomacy/real-games.jsonl"] {
        meets_every_expectation(&shared(name));
    }
}

#[test]
fn each_order_gets_its_result_in_the_sequence_given() {
    let case = json!({
        "phase": "S1901M",
        "units": {"england": ["F Nth", "A Lon"], "FRANCE": ["F ENG", "F BEL"]},
        "steps": [{"orders": {
            "ENGLAND": ["F Nth - Nor", "A Lon - Par", "\u{9b}2J"],
            "FRANCE": ["Eng-Nth", "Bel S Eng-Nth"],
        }}],
    });
    let ran = run_on(&["adjudicate"], case.to_string());
    let ambiguous = "\"Nor\" is ambiguous: it could be NWG (Norwegian Sea) or NWY (Norway)";
    assert!(ran.stderr.contains("line 1") && ran.stderr.contains(ambiguous), "{}", ran.stderr);
    assert!(ran.stdout.is_ascii() && ran.stderr.is_ascii());
    let step = &ran.json()["steps"][0];
    assert_eq!(
        (&step["phase"], &step["dislodged"]),
        (&json!("S1901R"), &json!({"ENGLAND": ["F NTH"]}))
    );
    let expected = json!([
        {"order": "F Nth - Nor", "result": "unreadable", "reason": ambiguous},
        {"order": "A LON - PAR", "result": "illegal", "reason": "the unit cannot reach that province"},
        {"order": "\u{9b}2J", "result": "unreadable", "reason": "expected a province, found \"\\u{9b}2J\""},
        {"order": "A LON H", "result": "succeeded", "given": false},
        {"order": "F NTH H", "result": "dislodged", "reason": "a stronger attack drove the unit out",
         "dislodged": true, "given": false},
    ]);
    assert_eq!(step["results"]["ENGLAND"], expected);
}

#[test]
fn a_case_can_start_with_retreats() {
    for dislodged in [json!({"A BUR": ["Gas"]}), json!(["A BUR"])] {
        let case = json!({
            "phase": "S1901R", "units": {"GERMANY": ["A BUR"]}, "dislodged": {"FRANCE": dislodged},
            "steps": [{"orders": {"FRANCE": ["A BUR R GAS"]}}],
        });
        let answer = run_on(&["adjudicate"], case.to_string()).json();
        assert_eq!(answer["steps"][0]["units"]["FRANCE"], json!(["A GAS"]));
    }
}

#[test]
fn a_malformed_line_is_named_and_the_others_are_answered() {
    let edit = |from: &str, to: &str| GOOD.replace(from, to).into_bytes();
    let faults = [
        (b"hello".to_vec(), "does not start with {"),
        (GOOD.as_bytes()[..40].to_vec(), "each line must be one whole JSON object"),
        (b"{\"id\":\"\xe9\"}".to_vec(), "not UTF-8"),
        (edit("\"phase\"", "\"fase\""), "missing field `phase`"),
        (edit("orders", "order"), "missing field `orders`"),
        (edit("S1901M", "Spring"), "phase: expected a phase"),
        (edit("A PAR", "A XYZ"), "units: expected a province, found \"XYZ\""),
        (edit("A PAR", "F PAR"), "F PAR is inland"),
        (edit("A PAR", "F STP"), "STP/NC or STP/SC"),
        (edit("\"A PAR\"", "\"A PAR\",\"A Paris\""), "two units are in PAR"),
        (edit("[\"A PAR\"]", "7"), "invalid type: integer `7`"),
        (edit("{\"FRANCE\":[\"Par", "{\"SPAIN\":[\"Par"), "step 1: expected AUSTRIA, ENGLAND"),
        (edit("\"steps", "\"centers\":{\"ITALY\":[\"BUR\"]},\"steps"), "BUR is no supply centre"),
        (
            edit("\"steps", "\"centers\":{\"ITALY\":[\"ROM\"],\"FRANCE\":[\"ROM\"]},\"steps"),
            "two owners",
        ),
        (edit("\"steps", "\"dislodged\":{\"ITALY\":[\"A ROM\"]},\"steps"), "only a retreat phase"),
        (edit("\"good\"", &"[".repeat(5000)), "recursion limit"),
        (vec![b'{'; (16 << 20) + 9], "longer than 16 MiB"),
    ];
    let lines =
        faults.iter().flat_map(|(line, _)| [line.as_slice(), b"\n\n", GOOD.as_bytes(), b"\n"]);
    let ran = run_on(&["adjudicate"], lines.collect::<Vec<_>>().concat());
    assert_eq!(ran.stdout, run_on(&["adjudicate"], GOOD).succeeds().repeat(faults.len()));
    let errors = ran.fails(1, "17 lines of input.jsonl could not be answered");
    for (i, (error, (_, cause))) in errors.lines().zip(&faults).enumerate() {
        assert!(
            error.starts_with(&format!("error: line {}: ", 3 * i + 1)) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn files_as_editors_save_them_give_the_same_answers() {
    let expected = run_on(&["adjudicate"], format!("{GOOD}\n{GOOD}\n")).succeeds();
    let windows = format!("\u{feff}{GOOD}\r\n\r\n \t\r\n{GOOD}");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for file in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows.clone().into()] {
        assert_eq!(run_on(&["adjudicate"], file).succeeds(), expected);
    }
    assert_eq!(run_on(&["adjudicate"], format!("{GOOD}\r{GOOD}\r")).succeeds(), expected);
    assert_eq!(run_on(&["adjudicate"], "").succeeds(), "");
    run(repository(), "adjudicate missing.jsonl").fails(1, "cannot read missing.jsonl");
}

#[test]
fn a_line_on_standard_input_is_answered_before_the_next_arrives() {
    let mut child = stallmanite()
        .arg("adjudicate")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{GOOD}").unwrap();
    let mut answer = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(json_lines(&answer)[0]["steps"][0]["units"], json!({"FRANCE": ["A BUR"]}));
    assert!(child.wait().unwrap().success());
}
