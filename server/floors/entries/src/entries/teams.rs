//! Teams as contestants make, join, rename and leave them.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, Join, NewTeam, Page, Paging, Result, Team, TeamRenaming};

use super::{entry_of, lock_teams, moves, people_changed};
use crate::Entries;

macro_rules! select_teams {
    ($rest:literal) => {
        concat!(
            "SELECT name, code, ARRAY(SELECT login FROM authors JOIN users u ON u.id = user_id
                                      WHERE entry_id = e.id ORDER BY login) AS members
             FROM entries e WHERE name IS NOT NULL AND ",
            $rest
        )
    };
}

async fn team(db: &mut PgConnection, entry_id: Option<i64>) -> Result<Option<Team>> {
    Ok(sqlx::query_as(select_teams!("id = $1")).bind(entry_id).fetch_optional(db).await?)
}

/// The caller's team as it is now, which may differ from when `contest` was read.
async fn own_team(db: &mut PgConnection, contest: &Access) -> Result<Option<Team>> {
    let entry_id = entry_of(db, contest.id, contest.caller().user()?.id).await?;
    team(db, entry_id).await
}

fn already_in(team: &Team) -> Error {
    let name = team.name.as_str();
    Error::Conflict(cause!("in-a-team", "you are in the team \"{name}\": leave it first", name))
}

fn team_name(typed: &str) -> Result<String> {
    text::line("name", Some(typed), text::LONGEST_TEAM_NAME)?
        .ok_or_else(|| Error::invalid("name", cause!("blank", "must not be blank")))
}

fn taken(name: &str) -> Error {
    Error::Conflict(cause!("team-taken", "another team is called \"{name}\"", name))
}

impl Entries {
    /// The caller's team in a contest, if they have one.
    pub async fn team(&self, caller: &Caller, slug: &str) -> Result<Option<Team>> {
        caller.require_signed_in()?;
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        team(&mut db, contest.entry_id()).await
    }

    /// A contest's teams by name: all for staff, and for the others their own.
    pub async fn teams(&self, caller: &Caller, slug: &str, paging: &Paging) -> Result<Page<Team>> {
        caller.require_signed_in()?;
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let skipped = paging.cursor()?.unwrap_or(0u32);
        let query = sqlx::query_as(select_teams!(
            "contest_id = $1 AND ($2 OR id = $3) ORDER BY name_key OFFSET $4 LIMIT $5"
        ));
        let query = query.bind(contest.id).bind(contest.is_staff()).bind(contest.entry_id());
        let teams = query.bind(i64::from(skipped)).bind(paging.rows()?).fetch_all(&mut *db).await?;
        let size = paging.size()?;
        paging.page(teams, |_| skipped as usize + size)
    }

    /// Makes a team with the caller in it, until the deadline.
    pub async fn create_team(&self, caller: &Caller, slug: &str, new: NewTeam) -> Result<Team> {
        let (user, mut tx) = (caller.user()?, self.db.begin().await?);
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_teams_open()?;
        let name = team_name(&new.name)?;
        lock_teams(&mut tx, &contest).await?;
        if let Some(team) = own_team(&mut tx, &contest).await? {
            return if team.name == name { Ok(team) } else { Err(already_in(&team)) };
        }
        if moves::team_named(&mut tx, &contest, &name).await?.is_some() {
            return Err(taken(&name));
        }
        moves::found(&mut tx, &contest, user.id, &name).await?;
        people_changed(&mut tx, &contest).await?;
        let team = own_team(&mut tx, &contest).await?.ok_or(Error::NotFound("team"))?;
        tx.commit().await?;
        Ok(team)
    }

    /// Joins the team that has this code, until the deadline. The caller's bots and drafts become
    /// the team's.
    pub async fn join_team(&self, caller: &Caller, slug: &str, join: Join) -> Result<Team> {
        let user = caller.user()?;
        let contest = Access::to(&mut *self.db.connection().await?, caller, slug).await?;
        contest.require_teams_open()?;
        let code = text::line("code", join.code.as_deref(), 100)?.map(|code| text::fold(&code));
        let with_code = || {
            let query = "SELECT id FROM entries WHERE contest_id = $1 AND code = $2";
            sqlx::query_scalar::<_, i64>(query).bind(contest.id).bind(&code)
        };
        let find = async {
            let found = with_code().fetch_optional(&mut *self.db.connection().await?).await?;
            found.ok_or(Error::WrongTeamCode)
        };
        self.people.guess(&[self.people.limits.join_codes(&user.login)], find).await?;

        let mut tx = self.db.begin().await?;
        lock_teams(&mut tx, &contest).await?;
        match own_team(&mut tx, &contest).await? {
            Some(team) if Some(&team.code) == code.as_ref() => return Ok(team),
            // Two partners may each have made a team.
            Some(team) if team.members.len() > 1 => return Err(already_in(&team)),
            _ => {}
        }
        // Its last member may have left while this waited for the lock.
        let team_id = with_code().fetch_optional(&mut *tx).await?.ok_or(Error::WrongTeamCode)?;
        moves::join(&mut tx, &contest, user.id, team_id).await?;
        let room = moves::require_room(&mut tx, contest.id, contest.team_size).await?;
        room.map_err(|(_, full)| Error::Conflict(full))?;
        people_changed(&mut tx, &contest).await?;
        let team = own_team(&mut tx, &contest).await?.ok_or(Error::NotFound("team"))?;
        tx.commit().await?;
        Ok(team)
    }

    /// Renames the caller's team, until the deadline. Staff can rename any team at any time.
    pub async fn rename_team(
        &self,
        caller: &Caller,
        slug: &str,
        renaming: TeamRenaming,
    ) -> Result<Team> {
        let caller = &caller.clone().because(renaming.reason);
        let (user, mut tx) = (caller.user()?, self.db.begin().await?);
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_teams_open()?;
        let name = team_name(&renaming.name)?;
        lock_teams(&mut tx, &contest).await?;
        let team_id = match text::line("team", renaming.team.as_deref(), text::LONGEST_TEAM_NAME)? {
            Some(team) => moves::team_named(&mut tx, &contest, &team).await?,
            None => entry_of(&mut tx, contest.id, user.id).await?,
        };
        let team_id = team_id.filter(|&id| contest.acts_for(id));
        let before = team(&mut tx, team_id).await?.ok_or(Error::NotFound("team"))?;
        if moves::team_named(&mut tx, &contest, &name).await?.is_some_and(|id| Some(id) != team_id)
        {
            return Err(taken(&name));
        }
        let query = sqlx::query("UPDATE entries SET name = $2, name_key = $3 WHERE id = $1");
        query.bind(team_id).bind(&name).bind(text::fold(&name)).execute(&mut *tx).await?;
        if contest.is_staff() && name != before.name {
            rule(&mut tx, &contest, "team_renaming", &before.name, &name).await?;
        }
        people_changed(&mut tx, &contest).await?;
        tx.commit().await?;
        Ok(Team { name, ..before })
    }

    /// Leaves the caller's team, until the deadline. Its bots stay with those who remain, and the
    /// caller keeps a copy of its drafts.
    pub async fn leave_team(&self, caller: &Caller, slug: &str) -> Result<()> {
        let (user, mut tx) = (caller.user()?, self.db.begin().await?);
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_teams_open()?;
        lock_teams(&mut tx, &contest).await?;
        let entry_id = entry_of(&mut tx, contest.id, user.id).await?;
        let out = "SELECT name FROM bots WHERE entry_id = $1 AND disqualified AND NOT withdrawn";
        // Or a disqualified team could enter again, one mate at a time.
        if let Some(bot) = sqlx::query_scalar(out).bind(entry_id).fetch_optional(&mut *tx).await? {
            return Err(Error::Disqualified(bot));
        }
        moves::leave(&mut tx, contest.id, user.id, false).await?;
        people_changed(&mut tx, &contest).await?;
        Ok(tx.commit().await?)
    }
}
