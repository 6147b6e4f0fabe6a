//! Tables as CSV.

use csv::QuoteStyle;
use stallmanite_text::inert_cell as inert;
use stallmanite_types::{Error, Result};

/// A table in which no text runs as a formula when a spreadsheet opens it.
pub fn csv_table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: &[Vec<String>],
) -> Result<Vec<u8>> {
    write(QuoteStyle::Necessary, header, rows)
}

/// The same, with every cell in quotes.
pub fn quoted_csv_table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: &[Vec<String>],
) -> Result<Vec<u8>> {
    write(QuoteStyle::Always, header, rows)
}

fn write<'a>(
    style: QuoteStyle,
    header: impl IntoIterator<Item = &'a str>,
    rows: &[Vec<String>],
) -> Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    csv.write_record(header.into_iter().map(inert)).map_err(Error::internal)?;
    for row in rows {
        csv.write_record(row.iter().map(|cell| inert(cell))).map_err(Error::internal)?;
    }
    csv.into_inner().map_err(|error| Error::internal(error.into_error()))
}
