//! Each order's result and reason.

use stallmanite_rules::diplomacy::Illegal::*;
use stallmanite_rules::diplomacy::{Illegal, Position, Province, Verdict};

use crate::support::{board, orders};

fn results(position: &mut Position, text: &str) -> String {
    let reports = position.adjudicate(&orders(position, text));
    let described = reports.iter().map(|report| match report.given {
        true => report.verdict.name().to_owned(),
        false => format!("({})", report.order),
    });
    described.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_movement_explains_each_order() {
    for (text, expected) in [
        ("france: A PAR - BUR; germany: A MUN - BUR", "bounced bounced"),
        ("france: A PAR - BUR, A MAR S A PAR - BUR, A BUR H", "blocked succeeded succeeded"),
        ("france: A PAR - BUR, A BUR - GAS, A GAS - PAR", "succeeded succeeded succeeded"),
        ("france: A PAR - BUR, A MAR S A PAR - GAS", "succeeded void"),
        (
            "france: A PAR - BUR, A MAR S A PAR - BUR; germany: A BUR H; italy: A PIE - MAR",
            "bounced cut succeeded bounced",
        ),
        (
            "france: A PAR - BUR, A MAR S A PAR - BUR; germany: A BUR - MAR",
            "succeeded succeeded bounced",
        ),
        ("england: A LON - BEL, F NTH H", "no_convoy succeeded"),
        (
            "england: A LON - BEL, F NTH C A LON - BEL; germany: F HEL - NTH, F DEN S F HEL - NTH",
            "disrupted dislodged succeeded succeeded",
        ),
        // The landing would cut the support that sinks its own fleet.
        (
            "turkey: A GRE - NAP, F ION C A GRE - NAP; italy: F TUN - ION, F NAP S F TUN - ION",
            "paradox dislodged succeeded succeeded",
        ),
        // One landing cuts the support that would have sunk another convoy.
        (
            "turkey: A GRE - ROM, F ION C A GRE - ROM, F TYS C A GRE - ROM; \
             france: A SPA - TUN, F WES C A SPA - TUN; \
             italy: F NAF - WES, F TUN S F ADR - ION, F ADR - ION, F ROM H",
            "bounced succeeded succeeded bounced succeeded bounced cut bounced succeeded",
        ),
        // With no whole chain ordered, a move to an adjacent province goes by land.
        ("italy: A PIE - TUS VIA, F LYO H", "succeeded succeeded"),
        (
            "italy: A PIE - TUS, F LYO C A PIE - TUS; france: A TUS - PIE",
            "succeeded succeeded succeeded",
        ),
        ("italy: A PIE - TUS; france: F LYO C A PIE - TUS, A TUS - PIE", "bounced void bounced"),
    ] {
        assert_eq!(results(&mut board("S1901M", text), text), expected, "{text}");
    }
}

#[test]
fn an_illegal_order_says_why() {
    let position = board(
        "S1901M",
        "england: A LON, F NTH, F WAL, F MAO, F GAS, A YOR; france: A PAR, F BAR, A TUN",
    );
    let cases: &[(&str, Illegal)] = &[
        ("A LON R WAL", WrongPhase),
        ("A EDI H", NoUnit),
        ("A PAR H", NotOwnUnit),
        ("A LON - LON", SameProvince),
        ("A LON - NTH", Unreachable),
        ("F WAL S A YOR", Unreachable),
        ("A LON - TUN", NoRoute),
        ("F MAO - SPA", CoastNeeded),
        ("F GAS - SPA/SC", WrongCoast),
        ("A LON S A LON", NoOtherUnit),
        ("A LON S A PAR - WAL", OtherUnreachable),
        ("F NTH S A LON - BEL", OtherUnreachable),
        ("F WAL C A LON - BEL", NotAtSea),
        ("F NTH C F WAL - BEL", NotAnArmy),
        ("F MAO C A LON - BEL", NotOnRoute),
    ];
    for &(text, cause) in cases {
        let order = orders(&position, &format!("england: {text}"));
        assert_eq!(position.check(order[0]), Err(cause), "{text}");
        let mut after = position.clone();
        assert_eq!(after.adjudicate(&order)[0].verdict, Verdict::Illegal(cause));
        assert!(after.units().eq(position.units()));
    }
}

#[test]
fn a_unit_with_two_orders_holds_unless_they_agree() {
    let play = |text| results(&mut board("S1901M", "france: A PAR"), text);
    assert_eq!(play("france: A PAR - BUR, A PAR - GAS"), "illegal illegal (A PAR H)");
    assert_eq!(play("france: A PAR - BUR, Par-Bur"), "succeeded illegal");
    assert_eq!(play("france: A PAR - MUN, A PAR - BUR"), "illegal succeeded");
}

#[test]
fn retreats_bounce_and_the_unordered_disband() {
    let attack = "france: A PAR - BUR, A MAR S A PAR - BUR, A BEL - HOL, F NTH S A BEL - HOL; \
                  germany: A BUR H, A HOL H";
    let mut start = board("S1901M", attack);
    start.advance(&orders(&start, attack));
    assert_eq!(start.phase().to_string(), "S1901R");
    for (text, expected, survivors) in [
        ("germany: A BUR R RUH, A HOL R RUH", "bounced bounced", 4),
        ("germany: Bur-Mun", "succeeded (A HOL D)", 5),
        ("germany: A BUR R PAR, A HOL D", "illegal succeeded (A BUR D)", 4),
        (
            "germany: A BUR R RUH, A BUR R MUN, A HOL R RUH",
            "illegal illegal succeeded (A BUR D)",
            5,
        ),
    ] {
        let mut position = start.clone();
        assert_eq!(results(&mut position, text), expected, "{text}");
        assert_eq!(position.units().count(), survivors, "{text}");
    }
}

#[test]
fn winter_orders_count_in_the_sequence_given() {
    let mut position = board("W1901A", "russia: A UKR, A GAL");
    let text = "russia: F STP B, F MOS B, WAIVE, F STP/NC B, A WAR B";
    assert_eq!(results(&mut position, text), "illegal illegal succeeded succeeded illegal");
    assert_eq!(position.unit_at(Province::Stp).unwrap().to_string(), "F STP/NC");
}

#[test]
fn removals_take_the_farthest_then_fleets_then_the_first_code() {
    let mut position = board("W1901A", "italy: A VEN, A ROM, A NAP, A TYR, A PIE, F TYS, A GRE");
    assert_eq!(results(&mut position, ""), "(A GRE D) (F TYS D) (A PIE D) (A TYR D)");
}
