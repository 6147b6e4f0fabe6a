//! The viewer translates the referee's English by its text, so a reworded reason must not slip by.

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
    assert_translated(&reasons, FRENCH);
}

fn assert_translated(phrases: &[&str], french: &str) {
    let key = |phrase: &str| {
        let words = phrase.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty());
        format!("phrase-{} =", words.collect::<Vec<_>>().join("-").to_lowercase())
    };
    let missing: Vec<_> = phrases.iter().filter(|phrase| !french.contains(&key(phrase))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
