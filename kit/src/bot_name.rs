use stallmanite_cause::{Cause, cause};
use unicode_properties::GeneralCategoryGroup::{Letter, Mark};
use unicode_properties::UnicodeGeneralCategory;

/// Refuses what cannot name a bot, on a server or in a starter.
pub fn check_bot_name(name: &str) -> Result<(), Cause> {
    let starts = |c: char| c.general_category_group() == Letter || c.is_numeric();
    let allowed = |c| starts(c) || " -_.".contains(c) || c.general_category_group() == Mark;
    if !(1..=40).contains(&name.chars().count()) {
        return Err(cause!("name-length", "must be 1 to 40 characters"));
    }
    if let Some(other) = name.chars().find(|&c| !allowed(c)) {
        return Err(cause!(
            "name-character",
            "may hold letters, digits, spaces, `-`, `_` and `.`, but not {other}",
            other = format!("{other:?}")
        ));
    }
    if !name.starts_with(starts) {
        return Err(cause!("name-start", "must start with a letter or a digit"));
    }
    Ok(())
}
