/// A cell of a CSV file that no spreadsheet takes for a formula, even one that splits cells at
/// semicolons. A negative number stays a number.
///
/// ```
/// use stallmanite_text::inert_cell;
///
/// assert_eq!(["=1+1", "a; @b", "-2.5"].map(inert_cell), ["'=1+1", "a;' @b", "-2.5"]);
/// ```
pub fn inert_cell(text: &str) -> String {
    let part = |text: &str| {
        let is_negative = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '"']) && !is_negative;
        if is_formula { format!("'{text}") } else { text.to_owned() }
    };
    text.split(';').map(part).collect::<Vec<_>>().join(";")
}
