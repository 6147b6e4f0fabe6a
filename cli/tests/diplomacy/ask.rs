use std::collections::BTreeSet;

use serde_json::{Value, json};
use stallmanite_rules::diplomacy::{Province, Provinces};

use crate::support::wat_bot;
use crate::{json_lines, run_on, wat};

/// Positions with every set of orders that the strategy allows. The sets are model-labelled.
const POSITIONS: &str = include_str!("russia.jsonl");

#[test]
fn russia_gives_every_accepted_set_of_orders_and_no_other() {
    let positions = json_lines(POSITIONS);
    let mut given = vec![BTreeSet::new(); positions.len()];
    for seed in 1..=100 {
        let answers = run_on(&["ask", "house:russia", "--seed", &seed.to_string()], POSITIONS);
        for (i, answer) in json_lines(&answers.succeeds()).iter().enumerate() {
            assert_eq!(answer["id"], positions[i]["id"]);
            given[i].insert(answer["orders"].to_string());
            for order in answer["orders"].as_array().unwrap() {
                let with_its_rule = format!("{}: ", order.as_str().unwrap());
                assert!(answer["log"].as_str().unwrap().contains(&with_its_rule), "{answer}");
            }
        }
    }
    for (position, given) in positions.iter().zip(given) {
        let accepted =
            position["accept"].as_array().unwrap().iter().map(Value::to_string).collect();
        assert_eq!(given, accepted, "{}", position["id"]);
    }
}

/// A game ends before a power has 18 units. Here it has one for every centre, and every centre is
/// a target, which is when the matching has most to count.
#[test]
fn russia_stays_within_its_fuel_with_34_units() {
    let unit =
        |at: Province| format!("{} {at}", if Provinces::SEAS.contains(at) { "F" } else { "A" });
    let enemy: Vec<_> = Provinces::CENTRES.iter().map(unit).collect();
    let elsewhere: Vec<_> = (Provinces::ALL - Provinces::CENTRES).iter().map(unit).collect();
    let line = |own| json!({"phase": "S1905M", "units": {"RUSSIA": own, "ITALY": enemy}, "centers": {}, "power": "RUSSIA"});
    let lines: Vec<_> = elsewhere.windows(34).map(|own| line(own).to_string()).collect();
    let answers = run_on(&["ask", "house:russia", "--seed", "1"], lines.join("\n")).succeeds();
    let counts =
        json_lines(&answers).into_iter().map(|answer| answer["orders"].as_array().unwrap().len());
    assert_eq!(counts.collect::<Vec<_>>(), [34; 8]);
}

#[test]
fn a_malformed_line_is_named_and_the_others_are_answered() {
    let good = POSITIONS.lines().next().unwrap();
    let nobody = good.replace("\"power\":\"RUSSIA\"", "\"power\":\"PRUSSIA\"");
    let input = format!("\u{feff}{good}\r\n\r\n{{\"id\":1}}\r\n{nobody}\r\n{good}\r\n");
    let ran = run_on(&["ask", "house:russia"], input);
    assert_eq!(json_lines(&ran.stdout).len(), 2);
    let errors = ran.fails(1, "line 3: missing field `phase`");
    assert!(errors.contains("line 4: power: expected AUSTRIA"), "{errors}");
}

#[test]
fn a_lost_turn_is_explained_and_a_power_with_no_turn_is_not_asked() {
    let folder = tempfile::tempdir().unwrap();
    let bot = wat_bot(folder.path(), "crash", &wat("unreachable"));
    let line = |power| json!({"phase": "S1901M", "units": {"ITALY": ["A ROM"]}, "power": power});
    let ran =
        run_on(&["ask", bot.to_str().unwrap()], format!("{}\n{}", line("italy"), line("turkey")));
    assert!(ran.stderr.contains("line 1: the bot lost its turn (trap)"), "{}", ran.stderr);
    let answers = json_lines(&ran.succeeds());
    assert_eq!(
        (&answers[0]["orders"], &answers[0]["lost"]["reason"]),
        (&json!([]), &json!("trap"))
    );
    assert_eq!((&answers[1]["orders"], &answers[1]["lost"]), (&json!([]), &Value::Null));
}
