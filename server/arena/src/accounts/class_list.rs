//! Reads a class list as spreadsheets save it.

use std::borrow::Cow;
use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use stallmanite_cause::{Cause, cause};
use unicode_normalization::UnicodeNormalization;

use super::users::LONGEST_REAL_NAME;
use crate::{Error, Result, text};

/// Each costs a password hash, and the caller waits for them all.
const MOST_PUPILS: usize = 1000;

/// Column titles in English and French, as [`title`] reduces them.
const LOGIN: &[&str] = &[
    "login",
    "logins",
    "username",
    "user",
    "userid",
    "account",
    "identifiant",
    "utilisateur",
    "nomdutilisateur",
    "compte",
    "pseudo",
];
const WHOLE_NAME: &[&str] = &[
    "realname",
    "fullname",
    "student",
    "studentname",
    "pupil",
    "nomcomplet",
    "nomreel",
    "nomprenom",
    "prenomnom",
    "nometprenom",
    "prenometnom",
    "eleve",
    "etudiant",
];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename", "prenom"];
const LAST_NAME: &[&str] = &["name", "lastname", "surname", "familyname", "nom", "nomdefamille"];

#[derive(Debug, PartialEq)]
pub(super) struct Pupil {
    pub row: usize,
    pub login: String,
    pub real_name: Option<String>,
}

/// A row that is not blank, with its number in the spreadsheet.
struct Row {
    number: usize,
    cells: Vec<String>,
}

/// Where the pupils are among the rows and columns.
struct Layout {
    first_row: usize,
    login: usize,
    names: Vec<usize>,
    width: usize,
}

fn refuse(problem: Cause) -> Error {
    Error::invalid("file", problem)
}

fn not_csv() -> Error {
    refuse(cause!("list-binary", "is not CSV text: save it again as CSV UTF-8"))
}

pub(super) fn bad_row(row: usize, problem: Cause) -> Error {
    refuse(cause!("row", "row {row}: {problem}; no account was made", row, problem))
}

pub(super) fn parse(file: &[u8]) -> Result<Vec<Pupil>> {
    let text = decode(file)?.replace("\r\n", "\n").replace('\r', "\n");
    let (rows, layout) = split(&text)?;
    if let ([first, rest @ ..], 0) = (&rows[..], layout.first_row)
        && first.cells.len() == layout.login + 1
        && !rest.is_empty()
        && rest.iter().all(|row| row.cells.len() > first.cells.len())
    {
        let problem = cause!(
            "row-unclear",
            "this could be a title or a login: remove it, or give it a real name"
        );
        return Err(bad_row(first.number, problem));
    }
    let mut first_seen = HashMap::new();
    let mut pupils = Vec::new();
    for row in &rows[layout.first_row..] {
        // Lists pasted together repeat their header.
        if layout.first_row > 0 && row.cells == rows[layout.first_row - 1].cells {
            continue;
        }
        let pupil = pupil(row, &layout).map_err(|problem| bad_row(row.number, problem))?;
        if let Some(first) = first_seen.insert(pupil.login.clone(), row.number) {
            let problem = cause!(
                "row-twice",
                "the login \"{login}\" is also in row {first}",
                login = pupil.login,
                first
            );
            return Err(bad_row(row.number, problem));
        }
        pupils.push(pupil);
    }
    match pupils.len() {
        0 => Err(refuse(cause!(
            "list-empty",
            "lists no one: give each a row, with a login and a real name"
        ))),
        1..=MOST_PUPILS => Ok(pupils),
        _ => Err(refuse(cause!(
            "list-long",
            "has more than {most} rows: import it in parts",
            most = MOST_PUPILS
        ))),
    }
}

fn decode(file: &[u8]) -> Result<Cow<'_, str>> {
    if file.starts_with(b"PK\x03\x04") || file.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(refuse(cause!("list-workbook", "is a workbook: save it as CSV first")));
    }
    let encoding = match (Encoding::for_bom(file), file) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, _) if str::from_utf8(file).is_ok() => encoding_rs::UTF_8,
        (None, _) if file.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) => {
            return Err(refuse(cause!(
                "list-mixed",
                "mixes UTF-8 with another encoding: save it again as CSV UTF-8"
            )));
        }
        (None, _) => WINDOWS_1252,
    };
    match encoding.decode(file) {
        (text, _, false) if !text.contains('\0') => Ok(text),
        _ => Err(not_csv()),
    }
}

/// Takes the separator under which the most rows have a login and something beside it.
fn split(text: &str) -> Result<(Vec<Row>, Layout)> {
    let readings = [b'|', b',', b';', b'\t'].map(|separator| {
        let rows = rows(text, separator);
        let layout = layout(&rows);
        (rows, layout)
    });
    let whole = |row: &Row, layout: &Layout| {
        row.cells.len() > 1
            && row.cells.get(layout.login).is_some_and(|cell| text::login_key(cell).is_some())
    };
    let best = readings.into_iter().max_by_key(|(rows, layout)| {
        let whole_rows = rows.iter().filter(|row| whole(row, layout)).count();
        (whole_rows, rows.iter().filter(|row| row.cells.len() > 1).count())
    });
    best.ok_or_else(not_csv)
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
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
        let mut cells: Vec<String> = record.iter().map(tidy).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        let remark = cells[0].starts_with('#') && cells.len() == 1 || cells[0].starts_with("sep=");
        (!remark).then(|| Row { number: position.line() as usize + blank, cells })
    };
    reader.from_reader(text.as_bytes()).into_records().flatten().filter_map(row).collect()
}

fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\x1a".contains(c));
    // The reader leaves the quotes of a cell that has a space before them.
    let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    cell.nfc().collect::<String>().replace(['\u{a0}', '\u{202f}'], " ").trim().into()
}

fn title(cell: &str) -> String {
    cell.nfd().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase()
}

fn layout(rows: &[Row]) -> Layout {
    let header = |(index, row): (usize, &Row)| {
        let column = |titles: &[&str]| {
            let find = |wanted| row.cells.iter().position(|cell| title(cell) == wanted);
            titles.iter().find_map(|&wanted| find(wanted))
        };
        // Digits make it a login, such as `user1`.
        let login = column(LOGIN).filter(|&at| !row.cells[at].contains(char::is_numeric))?;
        let mut names: Vec<usize> = match column(WHOLE_NAME) {
            Some(whole) => vec![whole],
            None => column(FIRST_NAME).into_iter().chain(column(LAST_NAME)).collect(),
        };
        if names.is_empty() {
            // Below a row that could be a pupil, a lone title is a pupil too.
            if rows[..index].iter().any(|row| text::login_key(&row.cells[0]).is_some()) {
                return None;
            }
            names.push(login + 1);
        }
        Some(Layout { first_row: index + 1, login, names, width: row.cells.len().max(login + 2) })
    };
    rows.iter().enumerate().take(20).find_map(header).unwrap_or_else(|| headless(rows))
}

/// With no header, the columns are the login and the real name, under any one-cell titles.
fn headless(rows: &[Row]) -> Layout {
    let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
    let is_title = |row: &&Row| {
        row.cells.len() == indent(row) + 1 && text::login_key(&row.cells[indent(row)]).is_none()
    };
    // Titles have pupils with real names below them; otherwise they are bad logins.
    let mut first_row = Some(rows.iter().take_while(is_title).count())
        .filter(|&first| rows.get(first).is_some_and(|row| row.cells.len() > 1))
        .unwrap_or(0);
    let login = rows[first_row..].iter().map(indent).min().unwrap_or(0);
    // A header may call the logins anything, as in `id,name`.
    let second =
        rows.get(first_row).and_then(|row| row.cells.get(login + 1)).map(|cell| title(cell));
    if second.is_some_and(|second| [WHOLE_NAME, LAST_NAME].concat().contains(&&*second)) {
        first_row += 1;
    }
    Layout { first_row, login, names: vec![login + 1], width: login + 2 }
}

fn pupil(row: &Row, layout: &Layout) -> Result<Pupil, Cause> {
    let cell = |column: usize| row.cells.get(column).map_or("", String::as_str);
    let typed = cell(layout.login);
    let login = text::new_login(typed).map_err(|problem| match typed {
        "" => cause!("row-no-login", "the login is missing"),
        _ => {
            let login = format!("{:?}", typed.chars().take(60).collect::<String>());
            cause!("row-login", "the login {login} {problem}", login, problem)
        }
    })?;
    if row.cells.len() > layout.width {
        return Err(cause!(
            "row-width",
            "it has {cells} cells, not {width}: quote a name that holds the separator, \
             or title the columns (`login`, `name`) in a header row",
            cells = row.cells.len(),
            width = layout.width
        ));
    }
    let parts: Vec<&str> = layout.names.iter().map(|&column| cell(column)).collect();
    let real_name = text::one_line(&parts.join(" "), LONGEST_REAL_NAME)
        .map_err(|problem| cause!("row-name", "the real name {problem}", problem))?;
    Ok(Pupil { row: row.number, login, real_name })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &[u8]) -> Vec<String> {
        let pupils = parse(file).unwrap_or_else(|e| panic!("{}: {e}", file.escape_ascii()));
        pupils.into_iter().map(|p| format!("{}={}", p.login, p.real_name.unwrap())).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_class() {
        let utf16 = "\u{feff}login\tname\r\njdoe\tDoe, J\r\nzoe\tZoé R\r\n".encode_utf16();
        let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
        let files: [&[u8]; 11] = [
            "ID;Full name\njdoe;Doe, J\nzoe;Zoé R\n".as_bytes(),
            "login,real name\njdoe,\"Doe, J\"\nzoe,Zoé R\n".as_bytes(),
            "jdoe,\"Doe, J\"\rZOE , Zoe\u{301} R".as_bytes(),
            b"Identifiant;Nom\r\njdoe;Doe, J\r\nzoe;Zo\xe9 R\r\n",
            "\u{feff}Class 2B, spring;;\n;;\nLogin;Name;\njdoe;Doe, J;\n\n;;\nzoe;Zoé R;\n"
                .as_bytes(),
            "Class 2B;\njdoe;Doe, J\nzoe;Zoé R\n".as_bytes(),
            "Class\nlogin;name\njdoe;Doe, J\nlogin;name\nzoe;Zoé R\n".as_bytes(),
            "sep=;\nNom;Prénom;Classe;Login\nJ;Doe,;2B;jdoe\nR;Zoé;2B;zoe\n".as_bytes(),
            ";jdoe;Doe, J\n;zoe;Zoé R\n".as_bytes(),
            "# a remark\njdoe|Doe, J\nzoe|Zoé\u{a0}R\n\x1a".as_bytes(),
            &utf16,
        ];
        for file in files {
            assert_eq!(read(file), ["jdoe=Doe, J", "zoe=Zoé R"], "{}", file.escape_ascii());
        }
    }

    #[test]
    fn a_login_that_resembles_a_title_is_a_pupil() {
        assert_eq!(read(b"user1,A\nuser,B\n"), ["user1=A", "user=B"]);
    }

    #[test]
    fn a_bad_row_is_named() {
        let cases: [(&[u8], &str); 10] = [
            (b"Pupils,\njdoe,A\n", "row 1: this could be a title or a login"),
            (b"login,name\r\n\r\n\r\n9lives,X\r\n", "row 4: the login \"9lives\" must be"),
            (b"9lives,X\njdoe,Y\n", "row 1: the login \"9lives\""),
            (b"jdoe,A\nJDoe,B\n", "row 2: the login \"jdoe\" is also in row 1"),
            (b"jdoe,A\n,B\n", "row 2: the login is missing"),
            (b"jdoe,Doe, J\n", "row 1: it has 3 cells"),
            (b"jdoe,\"A\nzoe,B\n", "row 1: the real name must be one line"),
            (b"jdoe,A\nadmin,B\n", "row 2: the login \"admin\" is reserved"),
            (b"login,name\n", "lists no one"),
            (b"PK\x03\x04", "is a workbook"),
        ];
        for (file, expected) in cases {
            let message = parse(file).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
