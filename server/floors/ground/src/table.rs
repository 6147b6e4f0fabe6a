//! Tables as CSV.

use stallmanite_text::inert_cell as inert;
use stallmanite_types::{Error, Result};

/// A table in which no text runs as a formula when a spreadsheet opens it.
pub fn csv_table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: &[Vec<String>],
) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header.into_iter().map(inert)).map_err(Error::internal)?;
    for row in rows {
        csv.write_record(row.iter().map(|cell| inert(cell))).map_err(Error::internal)?;
    }
    csv.into_inner().map_err(|error| Error::internal(error.into_error()))
}
