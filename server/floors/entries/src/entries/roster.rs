//! Who is behind each bot, as far as the caller may know.

use std::collections::HashMap;

use sqlx::PgConnection;
use stallmanite_people::access::Access;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Authors, Result};

/// Each team's name and logins, by its entry. Each login says whether it is public.
#[derive(Default)]
pub struct Roster(HashMap<i64, (String, Vec<(String, bool)>)>);

impl Roster {
    pub async fn of(db: &mut PgConnection, contest: &ContestRow) -> Result<Self> {
        let mut roster = Self::default();
        if contest.team_size == 1 {
            return Ok(roster);
        }
        let query = sqlx::query_as(
            "SELECT e.id, e.name, login, public_login
             FROM entries e JOIN authors ON entry_id = e.id JOIN users u ON u.id = user_id
             WHERE e.contest_id = $1 AND e.name IS NOT NULL ORDER BY login",
        );
        for (entry_id, team, login, public) in query.bind(contest.id).fetch_all(db).await? {
            roster.0.entry(entry_id).or_insert((team, Vec::new())).1.push((login, public));
        }
        Ok(roster)
    }

    /// Who is behind an entry's bot. It blanks the `owner` too, if the caller may not know them.
    pub fn authors(
        &self,
        contest: &Access,
        entry_id: i64,
        public: bool,
        owner: &mut String,
    ) -> Authors {
        contest.veil(entry_id, public, owner);
        let mine = contest.shares(entry_id);
        let Some((team, logins)) = self.0.get(&entry_id) else {
            let members = Vec::from_iter((!owner.is_empty()).then(|| owner.clone()));
            return Authors { team: None, members, mine };
        };
        let known = logins.iter().filter(|&&(_, public)| contest.knows(entry_id, public));
        let members = known.map(|(login, _)| login.clone()).collect();
        Authors { team: Some(team.clone()), members, mine }
    }
}
