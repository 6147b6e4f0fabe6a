//! CSV as the visitor's spreadsheet opens it on a double click.

use stallmanite_arena::Error;

use crate::language::Language;

/// Columns whose cells stay as they are, even if they look like numbers.
const TEXT: &str = "bot owner login real_name email student_id team members password";

/// Excel garbles accents without a BOM. In French it splits at semicolons, and reads decimal commas.
pub fn localise(table: &[u8], language: Language) -> Result<Vec<u8>, Error> {
    let bom = Vec::from("\u{feff}");
    if language == Language::English {
        return Ok([&bom, table].concat());
    }
    let fault = |error: csv::Error| Error::Internal(error.into());
    let mut reader = csv::Reader::from_reader(table);
    let mut writer = csv::WriterBuilder::new().delimiter(b';').from_writer(bom);
    let header = reader.headers().map_err(fault)?.clone();
    writer.write_record(&header).map_err(fault)?;
    let cell = |(title, cell): (&str, &str)| {
        let number = cell.parse::<f64>().is_ok() && !TEXT.split(' ').any(|text| text == title);
        if number { cell.replace('.', ",") } else { cell.to_owned() }
    };
    for row in reader.records() {
        writer.write_record(header.iter().zip(&row.map_err(fault)?).map(cell)).map_err(fault)?;
    }
    writer.into_inner().map_err(|error| Error::Internal(error.into_error().into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn french_gets_semicolons_and_decimal_commas_in_numbers_only() {
        let table = "bot,rating,real_name\n2.0,-1500.5,\"Doe, J; Jr\"\n";
        let file = |language| String::from_utf8(localise(table.as_bytes(), language).unwrap());
        assert_eq!(file(Language::English).unwrap(), format!("\u{feff}{table}"));
        let french = "\u{feff}bot;rating;real_name\n2.0;-1500,5;\"Doe, J; Jr\"\n";
        assert_eq!(file(Language::French).unwrap(), french);
    }
}
