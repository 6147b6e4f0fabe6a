//! Which row is the header, and what each column holds: suggested by the titles, unless the teacher says.

use std::collections::BTreeMap;

use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_types::{ColumnRole, Error, ImportOptions, Result};
use unicode_normalization::UnicodeNormalization;

use super::sheet::Row;

/// Each role's usual titles as [`reduce`] leaves them, the surest first.
const TITLES: [(ColumnRole, &str); 7] = [
    (
        ColumnRole::Login,
        "login logins username user userid account identifiant utilisateur nomdutilisateur compte \
         pseudo sisloginid loginid benutzername anmeldename usuario",
    ),
    (
        ColumnRole::Email,
        "email emailaddress mail courriel adressedecourriel adresseemail adressemail mel \
         emailadresse correo correoelectronico",
    ),
    (
        ColumnRole::Name,
        "realname fullname student studentname pupil nomcomplet nomreel nomprenom prenomnom \
         nometprenom prenometnom eleve etudiant",
    ),
    (ColumnRole::FirstName, "firstname givenname forename prenom prenoms vorname nombre"),
    (
        ColumnRole::LastName,
        "lastname surname familyname nomdefamille name nom nachname apellido apellidos",
    ),
    (
        ColumnRole::StudentId,
        "studentid studentnumber idnumber sisuserid orgdefinedid numerodidentification \
         numeroetudiant numerodetudiant matricule matrikelnummer",
    ),
    (ColumnRole::Team, "team pair equipe binome group groupname groups groupe groupes"),
];

pub(super) struct Layout {
    pub header: Option<usize>,
    pub first_row: usize,
    pub columns: BTreeMap<ColumnRole, usize>,
    /// A longer row has a separator that was not quoted.
    pub width: usize,
    /// What Canvas wants back beside the marks.
    pub canvas_id: Option<usize>,
    pub section: Option<usize>,
    /// A cell of the teams' column lists every group that its student is in.
    pub lists_groups: bool,
}

pub(super) fn reduce(cell: &str) -> String {
    cell.nfd().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

fn titled(row: &Row) -> BTreeMap<ColumnRole, usize> {
    let cells: Vec<_> = row.cells.iter().map(|cell| reduce(cell)).collect();
    let find = |&(role, titles): &(ColumnRole, &str)| {
        Some((role, titles.split(' ').find_map(|title| cells.iter().position(|c| c == title))?))
    };
    let mut roles: BTreeMap<_, _> = TITLES.iter().filter_map(find).collect();
    // In Canvas's export of groups, `user_id` is the student's number.
    if let [Some(login), Some(number)] = ["loginid", "userid"].map(|title| position(row, &[title]))
    {
        roles.insert(ColumnRole::Login, login);
        roles.entry(ColumnRole::StudentId).or_insert(number);
    }
    roles
}

/// The column that has one of these titles, as [`reduce`] leaves them.
fn position(row: &Row, titles: &[&str]) -> Option<usize> {
    row.cells.iter().position(|cell| titles.contains(&&*reduce(cell)))
}

fn column_called(row: &Row, title: &str) -> Option<usize> {
    row.cells.iter().position(|cell| text::searchable(cell) == text::searchable(title.trim()))
}

impl Layout {
    pub fn of(rows: &[Row], options: &ImportOptions) -> Result<Self> {
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let is_caption = |row: &&Row| {
            let cell = row.cell(indent(row));
            row.cells.len() == indent(row) + 1 && !names_someone(cell)
        };
        // Captions have a table below them; otherwise they are bad logins.
        let top = Some(rows.iter().take_while(is_caption).count())
            .filter(|&top| rows.get(top).is_some_and(|row| row.cells.len() > 1))
            .unwrap_or(0);
        let header = match options.header {
            Some(false) => None,
            Some(true) => find_header(rows, top, options).or((top < rows.len()).then_some(top)),
            None => find_header(rows, top, options),
        };
        let first_row = header.map_or(top, |header| header + 1);
        let left = rows[first_row..].iter().map(indent).min().unwrap_or(0);
        let mut columns = header.map(|header| titled(&rows[header])).unwrap_or_default();
        let mut suggest = |role, column: usize| {
            if !columns.values().any(|&taken| taken == column) {
                columns.entry(role).or_insert(column);
            }
        };
        let addresses = address_column(&rows[first_row..]);
        addresses.into_iter().for_each(|column| suggest(ColumnRole::Email, column));
        if header.is_none() {
            suggest(ColumnRole::Login, left);
        }
        // A header may call the logins anything, as in `id,name`.
        let named =
            [ColumnRole::Name, ColumnRole::LastName].map(|role| columns.get(&role).copied());
        if named.contains(&Some(left + 1))
            && ![ColumnRole::Login, ColumnRole::Email].iter().any(|role| columns.contains_key(role))
            && columns.iter().all(|(role, &at)| at != left || *role == ColumnRole::StudentId)
            && rows.get(first_row).is_some_and(|row| names_someone(row.cell(left)))
        {
            columns.insert(ColumnRole::Login, left);
        }
        let section = header.and_then(|header| position(&rows[header], &["section", "sections"]));
        let key = columns.get(&ColumnRole::Login).or(columns.get(&ColumnRole::Email)).copied();
        let names = [ColumnRole::Name, ColumnRole::FirstName, ColumnRole::LastName];
        if let Some(key) =
            key.filter(|_| header.is_none() || columns.contains_key(&ColumnRole::Login))
            && !names.iter().any(|role| columns.contains_key(role))
            && !columns.values().chain(&section).any(|&taken| taken == key + 1)
        {
            columns.insert(ColumnRole::Name, key + 1);
        }
        if !columns.contains_key(&ColumnRole::FirstName)
            && let Some(whole) = columns.remove(&ColumnRole::LastName)
        {
            columns.entry(ColumnRole::Name).or_insert(whole);
        }

        let header_row = header.map(|header| &rows[header]);
        let given = options.roles().into_iter().filter_map(|(role, title)| Some((role, title?)));
        let given: Vec<_> = given
            .map(|(role, title)| Ok((role, choose(rows, header_row, role, title)?)))
            .collect::<Result<_>>()?;
        let is_given = |wanted| given.iter().any(|&(role, at)| role == wanted && at.is_some());
        if is_given(ColumnRole::FirstName) || is_given(ColumnRole::LastName) {
            columns.remove(&ColumnRole::Name);
        }
        columns.retain(|&role, &mut at| !given.iter().any(|&(r, c)| r == role || c == Some(at)));
        columns.extend(given.iter().filter_map(|&(role, at)| Some((role, at?))));
        let reach = columns.values().max().map_or(0, |last| last + 1);
        // Whoever has chosen the columns has seen the others.
        let width = match header_row {
            None if !given.is_empty() => usize::MAX,
            row => reach.max(row.map_or(0, |row| row.cells.len())),
        };
        columns.remove(&ColumnRole::Ignore);
        let find = |titles: &[&str]| position(header_row?, titles);
        let of_gradebook = find(&["sisuserid", "sisloginid"]).and(find(&["id"]));
        let groups = find(&["groups", "groupes", "gruppen", "grupos"]);
        let teams = columns.get(&ColumnRole::Team).copied();
        Ok(Self {
            canvas_id: find(&["canvasuserid"]).or(of_gradebook),
            section,
            lists_groups: teams.is_some() && (teams == groups || options.team_groups.is_some()),
            header,
            first_row,
            columns,
            width,
        })
    }

    /// The cell of a role in a row. Brightspace puts `#` before logins and numbers.
    pub fn cell<'a>(&self, row: &'a Row, role: ColumnRole) -> &'a str {
        let cell = self.columns.get(&role).map_or("", |&column| row.cell(column));
        match role {
            ColumnRole::Login | ColumnRole::StudentId => cell.strip_prefix('#').unwrap_or(cell),
            _ => cell,
        }
    }
}

pub(super) fn names_someone(cell: &str) -> bool {
    text::login_key(cell).is_some() || text::email(cell).is_ok()
}

/// The first column in which most cells are e-mail addresses.
fn address_column(rows: &[Row]) -> Option<usize> {
    let rows = &rows[..rows.len().min(50)];
    let addresses = |at| rows.iter().filter(|row| text::email(row.cell(at)).is_ok()).count();
    (0..rows.iter().map(|row| row.cells.len()).max()?).find(|&at| 2 * addresses(at) > rows.len())
}

fn find_header(rows: &[Row], top: usize, options: &ImportOptions) -> Option<usize> {
    let is_header = |&(index, row): &(usize, &Row)| {
        let mut asked = options.roles().into_iter().filter_map(|(_, title)| title);
        let (titles, above) = (titled(row), &rows[..index]);
        // Below a row that could be a pupil, a lone title is a pupil too.
        let first = !above.iter().any(|row| names_someone(row.cell(0)));
        let lone = titles.len() == 1 && first && !titles.contains_key(&ColumnRole::Team);
        let caption = row.cells.len() == 1 && index < top;
        titles.len() > 1
            || lone && !caption && row.cells.iter().all(|cell| text::email(cell).is_err())
            || asked.any(|title| {
                !title.is_empty()
                    && title.parse::<usize>().is_err()
                    && column_called(row, title).is_some()
            })
    };
    let mut candidates = rows.iter().enumerate().take(20).filter(is_header);
    // A caption such as "Student" may stand above the true header.
    let first = candidates.next().map(|(index, row)| match candidates.next() {
        Some((next, below)) if row.cells.len() == 1 && titled(below).len() > 1 => next,
        _ => index,
    });
    // In whatever language, what stands above a column of addresses is its title.
    first.or_else(|| {
        let title = rows.get(top)?.cell(address_column(&rows[top + 1..])?);
        (!title.is_empty() && !title.contains('@')).then_some(top)
    })
}

/// The column that a request names by its title or its number. A blank names none.
fn choose(
    rows: &[Row],
    header: Option<&Row>,
    role: ColumnRole,
    title: &str,
) -> Result<Option<usize>> {
    if title.trim().is_empty() {
        return Ok(None);
    }
    let exists = |at: &usize| rows.iter().any(|row| *at < row.cells.len());
    let by_number = title.parse::<usize>().ok().and_then(|n| n.checked_sub(1)).filter(exists);
    let found = by_number.or_else(|| column_called(header?, title));
    found.map(Some).ok_or_else(|| {
        let title = text::quoted(title);
        Error::invalid(
            role.name(),
            cause!("no-such-column", "the list has no column {title}", title),
        )
    })
}
