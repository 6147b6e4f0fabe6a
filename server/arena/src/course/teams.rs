//! Teams. A bot has one owner, and belongs to whatever team its owner is in.

use std::collections::HashMap;

use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};

use crate::access::Access;
use crate::bots::entrants_changed;
use crate::changes::announce;
use crate::contests::ContestRow;
use crate::upkeep::Lock;
use crate::{
    Arena, Authors, Caller, Error, Join, NewTeam, Page, Paging, Result, Team, chance, text,
};

macro_rules! select_teams {
    ($rest:literal) => {
        concat!(
            "SELECT name, code, ARRAY(SELECT login FROM members JOIN users u ON u.id = user_id
                                      WHERE team_id = t.id ORDER BY login) AS members
             FROM teams t WHERE contest_id = $1 AND ",
            $rest
        )
    };
}

/// Who is in which team, for showing many bots at once.
pub(crate) struct Roster(HashMap<i64, (String, Vec<String>)>);

impl Roster {
    pub async fn of(db: &mut PgConnection, contest: &ContestRow) -> Result<Self> {
        if contest.team_size == 1 {
            return Ok(Self(HashMap::new()));
        }
        let query = sqlx::query_as(
            "SELECT user_id, t.name, array_agg(login) OVER (PARTITION BY team_id ORDER BY login
                 ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
             FROM teams t JOIN members ON team_id = t.id JOIN users u ON u.id = user_id
             WHERE t.contest_id = $1",
        );
        let rows: Vec<(i64, String, Vec<String>)> = query.bind(contest.id).fetch_all(db).await?;
        Ok(Self(rows.into_iter().map(|(id, team, members)| (id, (team, members))).collect()))
    }

    /// Who is behind an owner's bot. It blanks the owner too, if the caller may not know.
    pub fn authors(&self, contest: &Access, owner_id: i64, owner: &mut String) -> Authors {
        let (team, members) = self.0.get(&owner_id).cloned().unzip();
        let members = members.unwrap_or_else(|| vec![owner.clone()]);
        contest.veil(owner_id, owner);
        let members = if contest.knows(owner_id) { members } else { Vec::new() };
        Authors { team, members, mine: contest.shares(owner_id) }
    }
}

/// One change of teams at a time in a contest, so that none overfills.
pub(crate) async fn lock_teams(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    Lock::Teams.wait(db, contest.id).await
}

async fn team_of(db: &mut PgConnection, contest_id: i64, user_id: i64) -> Result<Option<i64>> {
    let query = "SELECT team_id FROM members WHERE contest_id = $1 AND user_id = $2";
    let team = sqlx::query_scalar(query).bind(contest_id).bind(user_id).fetch_optional(db).await?;
    Ok(team.flatten())
}

async fn found(db: &mut PgConnection, contest: &ContestRow, name: &str) -> Result<Option<i64>> {
    let query = sqlx::query_scalar(
        "INSERT INTO teams (contest_id, name, name_key, code) VALUES ($1, $2, $3, $4)
         ON CONFLICT (contest_id, name_key) DO NOTHING RETURNING id",
    );
    let query = query.bind(contest.id).bind(name).bind(text::fold(name)).bind(chance::password()?);
    Ok(query.fetch_optional(db).await?)
}

/// Takes someone out of their team. Its bots stay with those who remain; the last takes them along.
async fn leave(db: &mut PgConnection, contest_id: i64, user_id: i64) -> Result<()> {
    let Some(team_id) = team_of(db, contest_id, user_id).await? else { return Ok(()) };
    // Its check is queued under its owner, who must not change meanwhile.
    let checking = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM hand_ins
                        WHERE contest_id = $1 AND owner_id = $2 AND status = 'checking')",
    );
    if checking.bind(contest_id).bind(user_id).fetch_one(&mut *db).await? {
        let wait =
            cause!("team-checking", "a hand-in of the team is being checked: wait for it first");
        return Err(Error::Conflict(wait));
    }
    let query = sqlx::query(
        "WITH heir AS (SELECT user_id AS id FROM members WHERE team_id = $3 AND user_id <> $2
                       ORDER BY user_id LIMIT 1),
              sent AS (UPDATE versions SET sender_id = $2 FROM bots b, heir
                       WHERE b.id = bot_id AND b.contest_id = $1 AND b.owner_id = $2
                         AND sender_id IS NULL),
              kept AS (UPDATE bots SET owner_id = heir.id FROM heir
                       WHERE contest_id = $1 AND owner_id = $2),
              waiting AS (UPDATE hand_ins SET owner_id = heir.id FROM heir
                          WHERE contest_id = $1 AND owner_id = $2)
         UPDATE members SET team_id = NULL WHERE contest_id = $1 AND user_id = $2",
    );
    query.bind(contest_id).bind(user_id).bind(team_id).execute(&mut *db).await?;
    let empty =
        "DELETE FROM teams WHERE id = $1 AND NOT EXISTS (SELECT FROM members WHERE team_id = $1)";
    sqlx::query(empty).bind(team_id).execute(db).await?;
    Ok(())
}

async fn enter(
    db: &mut PgConnection,
    contest: &ContestRow,
    user_id: i64,
    team_id: i64,
) -> Result<()> {
    if team_of(db, contest.id, user_id).await? != Some(team_id) {
        leave(db, contest.id, user_id).await?;
        contest.add_member(db, user_id).await?;
        let query = "UPDATE members SET team_id = $3 WHERE contest_id = $1 AND user_id = $2";
        sqlx::query(query).bind(contest.id).bind(user_id).bind(team_id).execute(db).await?;
    }
    Ok(())
}

/// Puts someone in the team of this name, made if need be, or in none. The caller holds
/// [`lock_teams`], and ends with [`require_room`].
pub(crate) async fn place(
    db: &mut PgConnection,
    contest: &ContestRow,
    user_id: i64,
    team: Option<&str>,
) -> Result<()> {
    let Some(name) = team else { return leave(db, contest.id, user_id).await };
    found(db, contest, name).await?;
    let query = sqlx::query_scalar("SELECT id FROM teams WHERE contest_id = $1 AND name_key = $2");
    let team_id = query.bind(contest.id).bind(text::fold(name)).fetch_one(&mut *db).await?;
    enter(db, contest, user_id, team_id).await
}

/// The name of a team that has more members than `size`, and the refusal for it.
pub(crate) async fn require_room(
    db: &mut PgConnection,
    contest_id: i64,
    size: i32,
) -> Result<Result<(), (String, Cause)>> {
    let query = sqlx::query_scalar(
        "SELECT name FROM teams t JOIN members ON team_id = t.id WHERE t.contest_id = $1
         GROUP BY t.id HAVING count(*) > $2 ORDER BY t.id LIMIT 1",
    );
    let full: Option<String> = query.bind(contest_id).bind(size).fetch_optional(db).await?;
    Ok(full.map_or(Ok(()), |team| {
        let name = team.as_str();
        let full =
            cause!("team-full", "the team \"{name}\" is full: the team size is {size}", name, size);
        Err((team, full))
    }))
}

/// For an account that is being deleted: where it could still withdraw, its mates keep the bots.
pub(crate) async fn leave_open_contests(db: &mut PgConnection, user_id: i64) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT id, slug FROM members JOIN contests ON id = contest_id
         WHERE user_id = $1 AND team_id IS NOT NULL AND archived_at IS NULL
           AND coalesce(deadline_of(id, $1) > now(), true) ORDER BY id",
    );
    let contests: Vec<(i64, String)> = query.bind(user_id).fetch_all(&mut *db).await?;
    for (contest_id, slug) in contests {
        Lock::Teams.wait(db, contest_id).await?;
        leave(db, contest_id, user_id).await?;
        entrants_changed(db, contest_id, &slug).await?;
    }
    Ok(())
}

/// Tells everyone that a contest's people have changed, and with them its deadlines and entries.
pub(super) async fn people_changed(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    announce(db, contest.changed()).await?;
    entrants_changed(db, contest.id, &contest.slug).await
}

async fn own_team(db: &mut PgConnection, contest: &Access) -> Result<Option<Team>> {
    let query = sqlx::query_as(select_teams!(
        "id = (SELECT team_id FROM members WHERE contest_id = $1 AND user_id = $2)"
    ));
    Ok(query.bind(contest.id).bind(contest.caller().id()).fetch_optional(db).await?)
}

fn already_in(team: &Team) -> Error {
    let name = team.name.as_str();
    Error::Conflict(cause!("in-a-team", "you are in the team \"{name}\": leave it first", name))
}

impl Arena {
    /// The caller's team in a contest, if they have one.
    pub async fn team(&self, caller: &Caller, slug: &str) -> Result<Option<Team>> {
        caller.require_signed_in()?;
        let mut db = self.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        own_team(&mut db, &contest).await
    }

    /// A contest's teams by name: all for staff, and for the others their own.
    pub async fn teams(&self, caller: &Caller, slug: &str, paging: &Paging) -> Result<Page<Team>> {
        let (user, mut db) = (caller.user()?, self.connection().await?);
        let contest = Access::to(&mut db, caller, slug).await?;
        let skipped = paging.cursor()?.unwrap_or(0u32);
        let query = sqlx::query_as(select_teams!(
            "($2 OR id IN (SELECT team_id FROM members WHERE contest_id = $1 AND user_id = $3))
             ORDER BY name_key OFFSET $4 LIMIT $5"
        ));
        let query = query.bind(contest.id).bind(contest.is_staff()).bind(user.id);
        let teams = query.bind(i64::from(skipped)).bind(paging.rows()?).fetch_all(&mut *db).await?;
        let size = paging.size()?;
        paging.page(teams, |_| skipped as usize + size)
    }

    /// Makes a team with the caller in it, until the deadline.
    pub async fn create_team(&self, caller: &Caller, slug: &str, new: NewTeam) -> Result<Team> {
        let (user, mut tx) = (caller.user()?, self.begin().await?);
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_teams_open()?;
        let name = text::line("name", Some(&new.name), text::LONGEST_TEAM_NAME)?
            .ok_or_else(|| Error::invalid("name", cause!("blank", "must not be blank")))?;
        lock_teams(&mut tx, &contest).await?;
        if let Some(team) = own_team(&mut tx, &contest).await? {
            return if team.name == name { Ok(team) } else { Err(already_in(&team)) };
        }
        let team_id = found(&mut tx, &contest, &name).await?.ok_or_else(|| {
            let name = name.as_str();
            Error::Conflict(cause!("team-taken", "another team is called \"{name}\"", name))
        })?;
        enter(&mut tx, &contest, user.id, team_id).await?;
        people_changed(&mut tx, &contest).await?;
        let team = own_team(&mut tx, &contest).await?.ok_or(Error::NotFound("team"))?;
        tx.commit().await?;
        Ok(team)
    }

    /// Joins the team that has this code, until the deadline. The caller's bots become the team's.
    pub async fn join_team(&self, caller: &Caller, slug: &str, join: Join) -> Result<Team> {
        let user = caller.user()?;
        let contest = Access::to(&mut *self.connection().await?, caller, slug).await?;
        contest.require_teams_open()?;
        let code = text::line("code", join.code.as_deref(), 100)?.map(|code| text::fold(&code));
        let find = async {
            let query =
                sqlx::query_scalar("SELECT id FROM teams WHERE contest_id = $1 AND code = $2");
            let mut db = self.connection().await?;
            let id: Option<i64> =
                query.bind(contest.id).bind(&code).fetch_optional(&mut *db).await?;
            id.ok_or(Error::WrongTeamCode)
        };
        let team_id = self.guess(&[self.0.limits.join_codes(&user.login)], find).await?;

        let mut tx = self.begin().await?;
        lock_teams(&mut tx, &contest).await?;
        match own_team(&mut tx, &contest).await? {
            Some(team) if Some(&team.code) == code.as_ref() => return Ok(team),
            // Two partners may each have made a team.
            Some(team) if team.members.len() > 1 => return Err(already_in(&team)),
            _ => {}
        }
        let query = sqlx::query_as(
            "WITH owned AS (SELECT owner_id, name_key FROM bots WHERE contest_id = $1 AND NOT withdrawn
                            UNION SELECT owner_id, name_key FROM hand_ins
                            WHERE contest_id = $1 AND status = 'checking')
             SELECT (SELECT count(*) FROM owned WHERE owner_id = $2),
                    (SELECT count(*) FROM owned JOIN members ON user_id = owner_id WHERE team_id = $3)
             FROM teams WHERE id = $3",
        );
        let bots =
            query.bind(contest.id).bind(user.id).bind(team_id).fetch_optional(&mut *tx).await?;
        let (own, theirs): (i64, i64) = bots.ok_or(Error::WrongTeamCode)?;
        enter(&mut tx, &contest, user.id, team_id).await?;
        let room = require_room(&mut tx, contest.id, contest.team_size).await?;
        room.map_err(|(_, full)| Error::Conflict(full))?;
        if own > 0 && own + theirs > contest.bots_per_user.into() {
            return Err(Error::Conflict(cause!(
                "team-bots",
                "with yours the team would have more bots than the contest allows ({limit}): \
                 withdraw one first",
                limit = contest.bots_per_user
            )));
        }
        people_changed(&mut tx, &contest).await?;
        let team = own_team(&mut tx, &contest).await?.ok_or(Error::NotFound("team"))?;
        tx.commit().await?;
        Ok(team)
    }

    /// Leaves the caller's team, until the deadline. Its bots stay with those who remain.
    pub async fn leave_team(&self, caller: &Caller, slug: &str) -> Result<()> {
        let (user, mut tx) = (caller.user()?, self.begin().await?);
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_teams_open()?;
        lock_teams(&mut tx, &contest).await?;
        let out = sqlx::query_scalar(
            "SELECT name FROM bots WHERE contest_id = $1 AND owner_id = ANY($2)
             AND disqualified AND NOT withdrawn",
        );
        // Or a disqualified team could enter again, one mate at a time.
        if let Some(bot) =
            out.bind(contest.id).bind(contest.mates()).fetch_optional(&mut *tx).await?
        {
            return Err(Error::Disqualified(bot));
        }
        leave(&mut tx, contest.id, user.id).await?;
        people_changed(&mut tx, &contest).await?;
        Ok(tx.commit().await?)
    }
}
