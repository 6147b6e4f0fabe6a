//! The viewer translates the rules' English by its text, so a reworded reason must not slip by.

const FRENCH: &str = include_str!("../../../web/locales/fr/diplomacy.ftl");
const VERDICTS: &str = include_str!("../../../engine/rules/src/diplomacy/verdict.rs");

#[test]
fn every_reason_for_a_failed_order_has_its_french() {
    // `Verdict` offers no list of its values, so the reasons are read from its source.
    let code = VERDICTS.lines().filter(|line| !line.contains("///") && !line.contains("#["));
    let phrases = code.filter_map(|line| line.split('"').nth(1)).filter(|text| text.contains(' '));
    let succeeded = stallmanite_rules::diplomacy::Verdict::Succeeded.reason();
    let reasons: Vec<_> = phrases.filter(|&reason| reason != succeeded).collect();
    assert!(reasons.len() > 20, "the reasons have moved: {reasons:?}");
    let key = |reason: &str| {
        let words = reason.split(|c: char| !c.is_ascii_lowercase()).filter(|it| !it.is_empty());
        format!("diplomacy-{} =", words.collect::<Vec<_>>().join("-"))
    };
    let missing: Vec<_> = reasons.iter().filter(|reason| !FRENCH.contains(&key(reason))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
