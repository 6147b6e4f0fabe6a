//! A contest's members as its staff see and change them: enrolment, teams, staff and extensions.

use chrono::{DateTime, Datelike, SecondsFormat, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, Extension, Member, MemberChanges, Page, Paging, Result};

use crate::Entries;
use crate::entries::{self, hold_entry, lock_teams, people_changed, require_room};

macro_rules! select_members {
    ($rest:literal) => {
        concat!(
            "SELECT login, CASE WHEN $2 OR disclosed THEN real_name END AS real_name,
                    CASE WHEN $2 OR disclosed THEN email END AS email,
                    CASE WHEN $2 OR disclosed THEN student_id END AS student_id,
                    staff, deleted_at IS NOT NULL AS deleted, e.name AS team,
                    CASE WHEN extension_for = user_id THEN extension END AS extension,
                    coalesce(deadline_of(e.id), (SELECT deadline FROM contests WHERE id = $1)) AS deadline,
                    ARRAY(SELECT name FROM bots WHERE entry_id = e.id AND NOT withdrawn ORDER BY id) AS bots,
                    EXISTS (SELECT FROM bots WHERE entry_id = e.id AND NOT withdrawn AND disqualified)
                        AS disqualified
             FROM members m JOIN users u ON u.id = user_id
             LEFT JOIN authors a USING (contest_id, user_id) LEFT JOIN entries e ON e.id = a.entry_id
             WHERE m.contest_id = $1 AND ",
            $rest
        )
    };
}

/// The account with this login or e-mail address. A deleted one is found only if it is a member.
async fn account(db: &mut PgConnection, contest: &Access, typed: &str) -> Result<(i64, String)> {
    let query = sqlx::query_as(
        "SELECT id, login FROM users u WHERE (login = $1 OR email = $1) AND id <> $2
         AND (deleted_at IS NULL OR EXISTS (SELECT FROM members WHERE contest_id = $3 AND user_id = u.id))
         ORDER BY deleted_at DESC LIMIT 1",
    );
    let typed = typed.trim().replace('\0', " ").to_ascii_lowercase();
    let found = query.bind(typed).bind(HOUSE_ID).bind(contest.id).fetch_optional(db).await?;
    found.ok_or(Error::NotFound("user"))
}

async fn member(db: &mut PgConnection, contest: &Access, user_id: i64) -> Result<Option<Member>> {
    let query = sqlx::query_as(select_members!("user_id = $3"));
    Ok(query
        .bind(contest.id)
        .bind(contest.caller().is_admin())
        .bind(user_id)
        .fetch_optional(db)
        .await?)
}

/// A change to one member, who is enrolled by it if need be.
struct Amendment {
    tx: sqlx::Transaction<'static, sqlx::Postgres>,
    contest: Access,
    user_id: i64,
    login: String,
}

impl Amendment {
    async fn begin(entries: &Entries, caller: &Caller, slug: &str, login: &str) -> Result<Self> {
        let mut tx = entries.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let (user_id, login) = account(&mut tx, &contest, login).await?;
        lock_teams(&mut tx, &contest).await?;
        Ok(Self { tx, contest, user_id, login })
    }

    async fn member(&mut self) -> Result<Option<Member>> {
        member(&mut self.tx, &self.contest, self.user_id).await
    }

    async fn enrolled(&mut self) -> Result<Member> {
        self.contest.enrol(&mut self.tx, self.user_id).await?;
        self.member().await?.ok_or(Error::NotFound("member"))
    }

    async fn rule(&mut self, kind: &str, detail: &str) -> Result<()> {
        rule(&mut self.tx, &self.contest, kind, &self.login, detail).await
    }

    async fn extend(&mut self, to: Option<DateTime<Utc>>) -> Result<()> {
        let entry_id = hold_entry(&mut self.tx, self.contest.id, self.user_id).await?;
        let query =
            sqlx::query("UPDATE entries SET extension = $2, extension_for = $3 WHERE id = $1");
        query
            .bind(entry_id)
            .bind(to)
            .bind(to.and(Some(self.user_id)))
            .execute(&mut *self.tx)
            .await?;
        let to = to.map(|to| to.to_rfc3339_opts(SecondsFormat::Secs, true));
        self.rule("extension", &to.unwrap_or_default()).await
    }

    /// An extension is the team's, so a mate's shorter one would silently cut another's.
    async fn require_none_longer(&mut self, deadline: DateTime<Utc>) -> Result<()> {
        let query = sqlx::query_scalar(
            "SELECT login FROM authors a JOIN entries e ON e.id = entry_id JOIN users u ON u.id = extension_for
             WHERE (a.contest_id, user_id) = ($1, $2) AND extension_for <> $2 AND extension > $3",
        );
        let query = query.bind(self.contest.id).bind(self.user_id).bind(deadline);
        let Some(login): Option<String> = query.fetch_optional(&mut *self.tx).await? else {
            return Ok(());
        };
        Err(Error::Conflict(cause!(
            "longer-extension",
            "this team already has a longer extension, given to {login}: change that one to shorten it",
            login = login.as_str()
        )))
    }

    /// Brings back the bots that counted at the usual deadline, and were withdrawn after it.
    async fn undo_late_withdrawals(&mut self) -> Result<()> {
        let query = sqlx::query(
            "WITH back AS (
                 SELECT b.id, EXISTS (SELECT FROM bots WHERE contest_id = $1 AND name_key = b.name_key AND NOT withdrawn
                                      UNION ALL
                                      SELECT FROM hand_ins WHERE contest_id = $1 AND name_key = b.name_key
                                                             AND status = 'checking') AS taken
                 FROM bots b JOIN authors a USING (entry_id)
                 WHERE (a.contest_id, user_id) = ($1, $2) AND withdrawn_late
                   AND EXISTS (SELECT FROM counted_activation(b.id, deadline_of(entry_id), 'infinity')))
             UPDATE bots b SET withdrawn = false, withdrawn_late = false,
                 name = CASE WHEN taken THEN 'on-time-' || b.id ELSE name END,
                 name_key = CASE WHEN taken THEN 'on-time-' || b.id ELSE name_key END
             FROM back WHERE back.id = b.id",
        );
        query.bind(self.contest.id).bind(self.user_id).execute(&mut *self.tx).await?;
        Ok(())
    }

    async fn leave_team(&mut self) -> Result<()> {
        entries::leave(&mut self.tx, self.contest.id, self.user_id, true).await
    }

    async fn commit(mut self) -> Result<Option<Member>> {
        people_changed(&mut self.tx, &self.contest).await?;
        let member = self.member().await?;
        self.tx.commit().await?;
        Ok(member)
    }
}

impl Entries {
    /// A contest's members and staff, by login. For staff.
    pub async fn members(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<Member>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let members = sqlx::query_as(select_members!("login > $3 ORDER BY login LIMIT $4"))
            .bind(contest.id)
            .bind(caller.is_admin())
            .bind(paging.cursor::<String>()?.unwrap_or_default())
            .bind(paging.rows()?)
            .fetch_all(&mut *db)
            .await?;
        paging.page(members, |member: &Member| member.login.clone())
    }

    /// One of them. For staff.
    pub async fn member(&self, caller: &Caller, slug: &str, login: &str) -> Result<Member> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let user_id = match account(&mut db, &contest, login).await {
            Err(Error::NotFound(_)) => return Err(Error::NotFound("member")),
            account => account?.0,
        };
        member(&mut db, &contest, user_id).await?.ok_or(Error::NotFound("member"))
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
            if let Some(team) = &team {
                let Amendment { tx, contest, user_id, .. } = &mut change;
                contest.require_teams_open()?;
                entries::place(tx, contest, *user_id, team).await?;
                let room = require_room(tx, contest.id, contest.team_size).await?;
                room.map_err(|(_, full)| Error::Conflict(full))?;
            } else {
                change.leave_team().await?;
            }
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
        change.leave_team().await?;
        let query = sqlx::query_as(
            "DELETE FROM members WHERE contest_id = $1 AND user_id = $2
             RETURNING staff, (SELECT max(at) FROM rulings WHERE contest_id = $1 AND kind = 'staff' AND subject = $3)",
        );
        let Amendment { tx, contest, user_id, login } = &mut change;
        if let (true, since) =
            query.bind(contest.id).bind(*user_id).bind(&*login).fetch_one(&mut **tx).await?
        {
            entries::part_from_staff_work(tx, *user_id, Some(contest.id), since).await?;
        }
        change.rule("removal", "").await?;
        change.commit().await.map(drop)
    }

    /// Makes someone an organiser of this contest alone. For staff.
    pub async fn appoint(&self, caller: &Caller, slug: &str, login: &str) -> Result<Member> {
        let mut change = Amendment::begin(self, caller, slug, login).await?;
        if !change.enrolled().await?.staff {
            // Or their mates would share staff's bots.
            change.leave_team().await?;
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
        change.require_none_longer(deadline).await?;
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
        change.undo_late_withdrawals().await?;
        change.commit().await.map(drop)
    }
}
