//! A contest's members as its staff see and change them: enrolment, teams, staff and extensions.

use chrono::{DateTime, Datelike, SecondsFormat, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;

use super::teams::people_changed;
use super::{lock_teams, place, require_room, rule};
use crate::access::Access;
use crate::accounts::user_id;
use crate::{Arena, Caller, Error, Extension, Member, MemberChanges, Page, Paging, Result, text};

macro_rules! select_members {
    ($rest:literal) => {
        concat!(
            "SELECT login, real_name, email, student_id, staff, t.name AS team, extension,
                    deadline_of($1, user_id) AS deadline,
                    ARRAY(SELECT name FROM bots WHERE contest_id = $1 AND NOT withdrawn
                          AND owner_id = ANY(team.ids) ORDER BY id) AS bots
             FROM members m JOIN users u ON u.id = user_id LEFT JOIN teams t ON t.id = team_id,
                  mates($1, user_id) team (ids)
             WHERE m.contest_id = $1 AND deleted_at IS NULL AND ",
            $rest
        )
    };
}

/// Ends the enrolment of a class: one ruling for it all.
pub(crate) async fn enrol(db: &mut PgConnection, contest: &Access, people: usize) -> Result<()> {
    rule(db, contest, "enrolment", "", &people.to_string()).await?;
    people_changed(db, contest).await
}

/// A change to one member, who is enrolled by it if need be.
struct Amendment {
    tx: sqlx::Transaction<'static, sqlx::Postgres>,
    contest: Access,
    user_id: i64,
    login: String,
}

impl Amendment {
    async fn begin(arena: &Arena, caller: &Caller, slug: &str, login: &str) -> Result<Self> {
        let mut tx = arena.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let user_id = user_id(&mut tx, login).await?;
        lock_teams(&mut tx, &contest).await?;
        Ok(Self { tx, contest, user_id, login: login.trim().to_ascii_lowercase() })
    }

    async fn member(&mut self) -> Result<Option<Member>> {
        let query = sqlx::query_as(select_members!("user_id = $2"));
        Ok(query.bind(self.contest.id).bind(self.user_id).fetch_optional(&mut *self.tx).await?)
    }

    async fn enrolled(&mut self) -> Result<Member> {
        self.contest.add_member(&mut self.tx, self.user_id).await?;
        self.member().await?.ok_or(Error::NotFound("member"))
    }

    async fn rule(&mut self, kind: &str, detail: &str) -> Result<()> {
        rule(&mut self.tx, &self.contest, kind, &self.login, detail).await
    }

    async fn extend(&mut self, to: Option<DateTime<Utc>>) -> Result<()> {
        // A team has one extension, so that a second one can shorten the first.
        let query = sqlx::query(
            "UPDATE members SET extension = CASE WHEN user_id = $2 THEN $3 END
             WHERE contest_id = $1 AND user_id = ANY(mates($1, $2))",
        );
        query.bind(self.contest.id).bind(self.user_id).bind(to).execute(&mut *self.tx).await?;
        let to = to.map(|to| to.to_rfc3339_opts(SecondsFormat::Secs, true));
        self.rule("extension", &to.unwrap_or_default()).await
    }

    async fn commit(mut self) -> Result<Option<Member>> {
        people_changed(&mut self.tx, &self.contest).await?;
        let member = self.member().await?;
        self.tx.commit().await?;
        Ok(member)
    }
}

impl Arena {
    /// A contest's members and staff, by login. For staff.
    pub async fn members(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<Member>> {
        let mut db = self.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let members = sqlx::query_as(select_members!("login > $2 ORDER BY login LIMIT $3"))
            .bind(contest.id)
            .bind(paging.cursor::<String>()?.unwrap_or_default())
            .bind(paging.rows()?)
            .fetch_all(&mut *db)
            .await?;
        paging.page(members, |member: &Member| member.login.clone())
    }

    /// One of them. For staff.
    pub async fn member(&self, caller: &Caller, slug: &str, login: &str) -> Result<Member> {
        let mut db = self.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let query = sqlx::query_as(select_members!("login = $2"));
        let member = query.bind(contest.id).bind(text::login_key(login)).fetch_optional(&mut *db);
        member.await?.ok_or(Error::NotFound("member"))
    }

    /// Enrols an account, or changes a member's team whatever the deadline. For staff.
    pub async fn set_member(
        &self,
        caller: &Caller,
        slug: &str,
        login: &str,
        changes: MemberChanges,
    ) -> Result<Member> {
        let caller = &caller.clone().because(changes.reason);
        let mut change = Amendment::begin(self, caller, slug, login).await?;
        if change.member().await?.is_none() {
            change.rule("enrolment", "").await?;
        }
        let before = change.enrolled().await?;
        if let Some(team) = changes.team {
            let team = text::line("team", team.as_deref(), text::LONGEST_TEAM_NAME)?;
            let Amendment { tx, contest, user_id, .. } = &mut change;
            if team.is_some() {
                contest.require_teams_open()?;
            }
            place(tx, contest, *user_id, team.as_deref()).await?;
            let room = require_room(tx, contest.id, contest.team_size).await?;
            room.map_err(|(_, full)| Error::Conflict(full))?;
            if team != before.team {
                change.rule("team", &team.unwrap_or_default()).await?;
            }
        }
        change.commit().await?.ok_or(Error::NotFound("member"))
    }

    /// Takes someone out of a contest, its staff and its marks. Their bots stay. For staff.
    pub async fn remove_member(&self, caller: &Caller, slug: &str, login: &str) -> Result<()> {
        let mut change = Amendment::begin(self, caller, slug, login).await?;
        change.member().await?.ok_or(Error::NotFound("member"))?;
        place(&mut change.tx, &change.contest, change.user_id, None).await?;
        let query = sqlx::query("DELETE FROM members WHERE contest_id = $1 AND user_id = $2");
        query.bind(change.contest.id).bind(change.user_id).execute(&mut *change.tx).await?;
        change.rule("removal", "").await?;
        change.commit().await.map(drop)
    }

    /// Makes someone an organiser of this contest alone. For staff.
    pub async fn appoint(&self, caller: &Caller, slug: &str, login: &str) -> Result<Member> {
        let mut change = Amendment::begin(self, caller, slug, login).await?;
        if !change.enrolled().await?.staff {
            // Or their mates would share staff's bots.
            place(&mut change.tx, &change.contest, change.user_id, None).await?;
            let query = "UPDATE members SET staff = true WHERE contest_id = $1 AND user_id = $2";
            let query = sqlx::query(query).bind(change.contest.id).bind(change.user_id);
            query.execute(&mut *change.tx).await?;
            change.rule("staff", "").await?;
        }
        change.commit().await?.ok_or(Error::NotFound("member"))
    }

    /// Takes an organiser out of the contest. For staff.
    pub async fn dismiss(&self, caller: &Caller, slug: &str, login: &str) -> Result<()> {
        let member = Amendment::begin(self, caller, slug, login).await?.member().await?;
        member.filter(|member| member.staff).ok_or(Error::NotFound("organiser"))?;
        self.remove_member(caller, slug, login).await
    }

    /// Moves the deadline for one person's team. For staff.
    pub async fn extend(
        &self,
        caller: &Caller,
        slug: &str,
        login: &str,
        Extension { deadline, reason }: Extension,
    ) -> Result<Member> {
        let caller = &caller.clone().because(reason);
        let mut change = Amendment::begin(self, caller, slug, login).await?;
        let refusal = match change.contest.deadline {
            None => Some(cause!("no-deadline", "this contest has no deadline to extend")),
            Some(usual) if deadline <= usual => Some(cause!(
                "before-usual",
                "must be after the contest's deadline, {usual}",
                usual = usual.format("%F %T UTC").to_string()
            )),
            _ if deadline.year() > 9999 => Some(cause!("year", "must be in the years 1 to 9999")),
            _ => None,
        };
        refusal.map_or(Ok(()), |refusal| Err(Error::invalid("deadline", refusal)))?;
        change.contest.lock(&mut change.tx).await?.require_unpublished()?;
        if change.enrolled().await?.extension != Some(deadline) {
            change.extend(Some(deadline)).await?;
        }
        change.commit().await?.ok_or(Error::NotFound("member"))
    }

    /// Takes back the extension of one person's team. For staff.
    pub async fn revoke_extension(&self, caller: &Caller, slug: &str, login: &str) -> Result<()> {
        let mut change = Amendment::begin(self, caller, slug, login).await?;
        let member = change.member().await?;
        let usual = change.contest.deadline;
        member
            .filter(|member| member.extension.is_some() || member.deadline != usual)
            .ok_or(Error::NotFound("extension"))?;
        change.extend(None).await?;
        change.commit().await.map(drop)
    }
}
