//! Aligned columns of text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::terminal;

/// A table whose cells are made safe for a terminal. It displays without a last line break.
pub struct Columns {
    right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Columns {
    /// A table with these headings. One that starts with `>` aligns its column to the right.
    pub fn new(headings: &[&str]) -> Columns {
        let right_aligned = headings.iter().map(|heading| heading.starts_with('>')).collect();
        let mut table = Columns { right_aligned, rows: Vec::new() };
        table.row(headings.iter().map(|heading| heading.trim_start_matches('>')));
        table
    }

    /// Adds a row, with one cell for each heading.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cells: Vec<_> = cells.into_iter().map(|cell| terminal::safe(cell.as_ref())).collect();
        assert_eq!(cells.len(), self.right_aligned.len(), "one cell for each heading");
        self.rows.push(cells);
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max();
        let widths: Vec<_> = (0..self.right_aligned.len()).filter_map(widest).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).zip(&self.right_aligned);
            let padded = cells.map(|((cell, width), &right)| {
                let padding = " ".repeat(width - cell.width());
                if right { padding + cell } else { format!("{cell}{padding}") }
            });
            padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        f.write_str(&self.rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_display_width() {
        let mut table = Columns::new(&["bot", ">score"]);
        table.row(["機械", "7"]);
        table.row(["a\n", "1200"]);
        assert_eq!(table.to_string(), "bot   score\n機械      7\na\\n    1200");
    }
}
