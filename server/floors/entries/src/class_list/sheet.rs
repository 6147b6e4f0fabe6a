//! The cells of a CSV file or a workbook.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, Xlsx};
use stallmanite_cause::cause;
use stallmanite_types::Result;
use unicode_normalization::UnicodeNormalization;

use super::refuse;

/// What a workbook may unpack to, in bytes.
const LARGEST_WORKBOOK: u64 = 32 << 20;
/// Cells further right are left out.
const MOST_COLUMNS: usize = 256;

/// A row that is not blank, with its number in the spreadsheet.
pub(super) struct Row {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    fn new(number: usize, cells: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let mut cells: Vec<_> = cells.take(MOST_COLUMNS).map(|cell| tidy(cell.as_ref())).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        let remark = cells[0].starts_with('#') && cells.len() == 1 || cells[0].starts_with("sep=");
        (!remark).then_some(Self { number, cells })
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The ways to read a file: a workbook's first sheet, or text under each separator, likeliest last.
pub(super) fn readings(file: &[u8]) -> Result<Vec<Vec<Row>>> {
    if file.starts_with(b"PK\x03\x04") {
        let rows = workbook(file).ok_or_else(|| {
            refuse(cause!(
                "list-workbook",
                "is not an .xlsx workbook that can be read: save it as CSV"
            ))
        });
        return Ok(vec![rows?]);
    }
    let text = stallmanite_text::decode(file).ok_or_else(|| {
        refuse(cause!("list-binary", "is neither CSV text nor .xlsx: save it as one of them"))
    })?;
    // Lists that were pasted together can be read only one way, which garbles half of the names.
    let accented_utf8 = |line: &[u8]| !line.is_ascii() && str::from_utf8(line).is_ok();
    if !stallmanite_text::is_utf16(file)
        && str::from_utf8(file).is_err()
        && file.split(|&byte| byte == b'\n').any(accented_utf8)
    {
        return Err(refuse(cause!(
            "list-mixed",
            "mixes UTF-8 with another encoding: save it again as CSV UTF-8"
        )));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(Vec::from(b"|,;\t".map(|separator| csv_rows(&text, separator))))
}

fn csv_rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .terminator(csv::Terminator::Any(b'\n'));
    let row = |record: csv::StringRecord| {
        let position = record.position()?;
        // The reader's position is before the blank lines that it skipped.
        let blank = text[position.byte() as usize..].bytes().take_while(|&b| b == b'\n').count();
        Row::new(position.line() as usize + blank, record.iter())
    };
    reader.from_reader(text.as_bytes()).into_records().flatten().filter_map(row).collect()
}

fn workbook(file: &[u8]) -> Option<Vec<Row>> {
    let (mut archive, mut room) = (zip::ZipArchive::new(Cursor::new(file)).ok()?, LARGEST_WORKBOOK);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).ok()?.take(room + 1);
        room = room.checked_sub(io::copy(&mut part, &mut io::sink()).ok()?)?;
    }
    let mut workbook = Xlsx::new(Cursor::new(file)).ok()?;
    let first = workbook.sheet_names().into_iter().next()?;
    // Cell by cell: a whole range would take memory for every blank up to the furthest cell.
    let mut cells = workbook.worksheet_cells_reader(&first).ok()?;
    let (mut rows, mut room) = (BTreeMap::<usize, Vec<String>>::new(), LARGEST_WORKBOOK as usize);
    while let Some(cell) = cells.next_cell().ok()? {
        let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        let text = Data::from(cell.get_value().clone()).to_string();
        if column < MOST_COLUMNS && !text.is_empty() {
            let row = rows.entry(row + 1).or_default();
            let added = (column + 1).saturating_sub(row.len());
            room = room.checked_sub(text.len() + added * size_of::<String>())?;
            row.resize(row.len() + added, String::new());
            row[column] = text;
        }
    }
    Some(rows.into_iter().filter_map(|(number, cells)| Row::new(number, cells.iter())).collect())
}

fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\x1a".contains(c));
    // The reader leaves the quotes of a cell that has a space before them.
    let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    cell.nfc().collect::<String>().replace(['\u{a0}', '\u{202f}'], " ").trim().into()
}
