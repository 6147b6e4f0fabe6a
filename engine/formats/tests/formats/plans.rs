use Format::*;
use stallmanite_formats::*;

use crate::run::*;

/// As conveyor: four seats, and every cyclic order of a table.
fn plan(options: &Options, entrants: usize) -> Result<Plan, PlanError> {
    Plan::new(options, entrants, 4, |bots| if bots == 4 { 6 } else { 2 })
}

#[test]
fn a_refusal_names_its_field() {
    let new = Options::new;
    let cases = [
        (new(RoundRobin), 0, "bots must be at least 2, not 0"),
        (new(Swiss), 1, "bots must be at least 2, not 1"),
        (options(Swiss, 5), 8, "table_size must be from 2 to 4, not 5"),
        (options(Groups, 0), 8, "table_size must be from 2 to 4, not 0"),
        (options(DoubleElimination, 4), 8, "table_size must be 2 here, not 4"),
        (Options { repeats: Some(0), ..new(Swiss) }, 8, "repeats must be from 1"),
        (Options { repeats: Some(u32::MAX), ..new(Swiss) }, 8, "repeats must be from 1"),
        (Options { rounds: Some(0), ..new(Swiss) }, 8, "rounds must be from 1"),
        (Options { rounds: Some(3), ..new(RoundRobin) }, 8, "rounds is for the format swiss"),
        (Options { advance: Some(1), ..new(Swiss) }, 8, "advance is for the format groups"),
        (Options { advance: Some(9), ..new(Groups) }, 80, "advance must be from 1 to 8"),
        (Options { group_size: Some(1), ..new(Groups) }, 8, "group_size must be from 2"),
        (Options { all_tables: true, ..new(Swiss) }, 8, "all_tables is for the format round_robin"),
        (Options { repeats: Some(166_667), ..new(RoundRobin) }, 4, "repeats would make too many"),
        (Options { all_tables: true, ..new(RoundRobin) }, 1000, "all_tables would make too many"),
        (Options { rounds: Some(1000), ..new(Swiss) }, 1000, "rounds would make too many"),
        (new(RoundRobin), 10_000_000, "bots would make too many"),
    ];
    for (options, entrants, message) in cases {
        let error = plan(&options, entrants).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert_eq!(message.split(' ').next(), Some(error.field));
    }
    assert_eq!("league".parse::<Format>().unwrap_err().field, "format");
}

#[test]
fn a_million_games_are_allowed() {
    let options = Options { repeats: Some(500_000), ..Options::new(RoundRobin) };
    assert_eq!(plan(&options, 2).unwrap().games_total(), MAX_GAMES);
}

#[test]
fn defaults_follow_the_game_and_the_field() {
    let filled = |format| plan(&Options::new(format), 17).unwrap().options().clone();
    assert_eq!(filled(RoundRobin).table_size, Some(4));
    assert_eq!(filled(DoubleElimination).table_size, Some(2));
    assert_eq!(filled(Swiss).rounds, Some(5));
    assert_eq!((filled(Groups).group_size, filled(Groups).advance), (Some(8), Some(2)));
}

#[test]
fn every_format_repeats_each_match() {
    for format in Format::ALL {
        assert_eq!(format.name().parse(), Ok(format));
        assert_eq!(serde_json::to_value(format).unwrap(), format.name());
        let run =
            Run::new(&Options { repeats: Some(3), ..options(format, 2) }, 9, 1, BEST_SEED_WINS);
        let mut played = run.matches.iter().filter(|played| !played.pairing.is_bye());
        assert!(played.all(|played| played.legs.len() == 3));
        assert_eq!(run.standings[0].bot, 0);
    }
}

/// Servers keep these in their databases, so later releases must read them and agree on the seeds.
#[test]
fn stored_forms_and_seeds_never_change() {
    let stored = r#"{"options":{"format":"single_elimination","table_size":4,"repeats":1,
        "rounds":null,"group_size":null,"advance":null,"all_tables":false},
        "entrants":3,"leg_games":[2,2,6],"round_robin_matches":0,"games_total":8}"#;
    let stored: Plan = serde_json::from_str(stored).unwrap();
    assert_eq!(Ok(&stored), plan(&Options::new(SingleElimination), 3).as_ref());

    let tournament = Tournament::new(stored, 1);
    let pairing =
        r#"{"round":1,"table":0,"stage":"final","group":null,"bots":[0,1,2],"advance":1}"#;
    let pairing: Pairing = serde_json::from_str(pairing).unwrap();
    assert_eq!(tournament.leg_seed(&pairing, 0), 7_062_396_806_134_767);
    assert_eq!(tournament.next_pairings(&[]), [pairing]);

    let leg = r#"{"games":1,"halves":[0,1,2],"scores":[720720,1441440,720720]}"#;
    assert_eq!(serde_json::from_str::<Tally>(leg).unwrap(), tally(&[1, 2, 1], 1));
}
