//! Orders as people type them.

use stallmanite_rules::diplomacy::{Order, Phase, Position, Power, Province, Unit};

use crate::support::{Dice, board};

fn read(position: &Position, text: &str) -> String {
    Order::parse(text, Power::England, position)
        .map_or_else(|error| error.to_string(), |order| order.to_string())
}

fn position() -> Position {
    board(
        "S1901M",
        "england: A PAR, A MAR, F STP/NC, F NTH, A LON, F MAO, F TUS, A VEN, F BOT, A YOR, F IRI, \
         A LVP, A LVN; france: F NWG",
    )
}

#[test]
fn every_usual_spelling_gives_the_same_order() {
    let position = position();
    let cases: &[(&str, &[&str])] = &[
        (
            "A PAR - BUR",
            &["a par - bur", "Par-Bur", "A Par->Bur", "A Par => Bur", " A  Par\t–\u{a0}Bur. "],
        ),
        ("A PAR - BUR", &["Army Paris moves to Burgundy", "A Paris → Burg", "Par to Bur"]),
        ("A PAR H", &["A Par Hold", "Par holds", "A Par xxx", "A Par"]),
        ("A MAR S A PAR - BUR", &["Mar S Par-Bur", "A Marseilles supports A Paris -> Burgundy"]),
        ("A MAR S A PAR", &["Mar s Par", "A Mar S A Par H", "A Mar Support Par Hold"]),
        (
            "F NTH S F NWG",
            &["F North Sea S French F Norwegian Sea", "Nth S Nrg", "F Nth Sea s F Nrg"],
        ),
        (
            "F NTH C A LON - BEL",
            &["Nth C Lon-Bel", "Fleet North Sea convoys Army London to Belgium"],
        ),
        ("A LON - BEL VIA", &["Lon-Bel via convoy", "A Lon - Bel by convoy", "A Lon-Nth-Bel"]),
        (
            "F STP/NC - BAR",
            &["F StP(nc)-Bar", "stp/nc-bar", "F StP nc - Barents", "F Stp-nc - Bar"],
        ),
        ("F STP/NC H", &["F St. Petersburg (north coast) Hold", "F Saint Petersburg (north) H"]),
        (
            "F MAO - SPA/SC",
            &["F Mid-Spa(sc)", "MAt-Spain/sc", "F Mid-Atlantic Ocean - Spain (South Coast)"],
        ),
        (
            "F MAO - NAO",
            &["Mid-NAt", "F Mid Atlantic - North Atlantic", "F Mid-Atlantic-N Atlantic"],
        ),
        ("F IRI S F MAO", &["Irish S F Mid", "F Irish Sea S Mid"]),
        ("F TUS - LYO", &["Tus-GoL", "F Tuscany - Gulf of Lyons", "F Tus to the Gulf of Lyon"]),
        ("F TUS - TYS", &["F Tus-Tyn", "F Tus-Tyr", "F Tus - Tyrrhenian Sea"]),
        ("A VEN - TYR", &["A Ven-Tyr", "ven-tyrolia"]),
        ("F TUS - TYR", &["F TUS - TYR"]),
        ("F BOT - SWE", &["GoB-Swe", "F Gulf of Bothnia - Sweden"]),
        ("F NTH - SKA", &["F Nth-Skag"]),
        ("A YOR - LVP", &["A Yor-Liv"]),
        ("F BOT - LVN", &["F Bot-Liv"]),
        ("A LVP - WAL", &["A Liv-Wal"]),
        ("A PAR R GAS", &["A Par retreats to Gascony", "Par r Gas"]),
        ("A PAR D", &["A Par disband", "Remove A Par", "-A Par"]),
        ("F STP/SC B", &["Build F StP(sc)", "+F StP/sc", "build stp sc", "F STP/SC b"]),
        ("WAIVE", &["waive", "Waive build"]),
    ];
    for &(expected, spellings) in cases {
        for text in spellings.iter().chain([&expected]) {
            assert_eq!(read(&position, text), expected, "{text}");
        }
    }
}

#[test]
fn every_province_answers_to_its_code_and_its_name() {
    for province in Province::ALL {
        for name in [province.code(), province.name()] {
            for text in [name.to_owned(), name.to_lowercase(), name.to_uppercase()] {
                assert_eq!(text.parse(), Ok(province), "{text}");
            }
        }
    }
}

#[test]
fn what_cannot_be_read_gets_a_message_that_names_the_cause() {
    let position = position();
    for (text, message) in [
        ("F Nth - Nor", "\"Nor\" is ambiguous: it could be NWG (Norwegian Sea) or NWY (Norway)"),
        ("A Liv H", "\"Liv\" is ambiguous: it could be LVN (Livonia) or LVP (Liverpool)"),
        ("A Par - Liv", "\"Liv\" is ambiguous: it could be LVN (Livonia) or LVP (Liverpool)"),
        ("A Par - Atlantis", "expected a province, found \"Atlantis\""),
        ("A Par -", "expected a province, found nothing"),
        ("", "expected a province, found nothing"),
        ("A Par eats Bur", "expected H, -, S, C, R, D or B, found \"eats Bur\""),
        ("A Par - Bur - Mun", "expected nothing more, found \"- Mun\""),
        ("Build Lon", "expected A or F before the province, found \"Lon\""),
        ("A Par \u{1b}[2J", "expected H, -, S, C, R, D or B, found \"\\u{1b}[2J\""),
    ] {
        assert_eq!(read(&position, text), message);
    }
    assert_eq!(
        read(&board("S1901M", "england: A TYR, F TYS"), "Tyr H"),
        "\"Tyr\" is ambiguous: it could be TYR (Tyrolia) or TYS (Tyrrhenian Sea)"
    );
    for phase in ["S1901", "W1901M", "S1900M", "S99999M", "é"] {
        assert!(phase.parse::<Phase>().is_err(), "{phase}");
    }
}

#[test]
fn every_legal_order_reads_back_from_how_it_prints() {
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let mut position = dice.crowded_board();
        for _ in 0..3 {
            let units = position.units().chain(position.dislodged());
            for order in units.flat_map(|unit| position.legal_orders(unit)) {
                let text = order.to_string();
                assert_eq!(Order::parse(&text, order.power(), &position), Ok(order), "{text}");
                let terse = text.replace(" - ", "->").to_lowercase();
                assert_eq!(Order::parse(&terse, order.power(), &position), Ok(order), "{terse}");
            }
            position.advance(&dice.lively_orders(&position));
        }
    }
}

#[test]
fn mangled_text_is_an_order_or_a_message_and_never_a_crash() {
    let scraps = [
        "", " ", "-", "->", "/", "(", "nc", "A", "F", "S", "C", "VIA", "Nor", "Tyr", "Liv",
        "north", "the", "gulf of", "é", "→", "\0", "\u{feff}", "𝔸", "9", "+", "\n", "İ",
    ];
    let (mut dice, mut read, mut refused) = (Dice::new(6), 0, 0);
    for _ in 0..200 {
        let mut position = dice.crowded_board();
        let mut orders = Vec::new();
        for _ in 0..100 {
            let order = dice.wild_order(&position);
            let mut text = order.to_string();
            for _ in 0..dice.below(4) {
                let start = text.floor_char_boundary(dice.below(text.len() + 1));
                let end = text.floor_char_boundary(start + dice.below(5));
                text.replace_range(start..end, dice.pick(&scraps));
            }
            let _ = (
                Unit::parse(&text, order.power()),
                text.parse::<Province>(),
                text.parse::<Phase>(),
            );
            match Order::parse(&text, order.power(), &position) {
                Ok(order) => orders.push(order),
                Err(error) => {
                    assert!(!error.to_string().contains(char::is_control), "{text:?}");
                    refused += 1;
                }
            }
        }
        read += orders.len();
        assert!(position.adjudicate(&orders).len() >= orders.len());
    }
    assert!(read > 4000 && refused > 4000, "{read} read, {refused} refused");
}
