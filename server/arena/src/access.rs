//! Who may see or do a thing in a contest. Every call on a caller's behalf starts here.
//!
//! Lists across contests filter with the SQL function `sees`, which this uses too.

use std::ops::Deref;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;

use crate::caller::HOUSE_ID;
use crate::contests::ContestRow;
use crate::{Caller, Error, Result, Visibility};

/// A contest that the caller may see, and what the caller is in it.
#[derive(Clone)]
pub(crate) struct Access {
    contest: ContestRow,
    caller: Caller,
    place: Place,
}

#[derive(Clone, Default, sqlx::FromRow)]
struct Place {
    sees: bool,
    member: bool,
    staff: bool,
    mates: Vec<i64>,
    deadline: Option<DateTime<Utc>>,
}

impl Deref for Access {
    type Target = ContestRow;

    fn deref(&self) -> &ContestRow {
        &self.contest
    }
}

impl Access {
    /// To all but its members, a private contest is like one that does not exist.
    pub async fn to(db: &mut PgConnection, caller: &Caller, slug: &str) -> Result<Self> {
        Self::through(db, caller, slug, "contest").await
    }

    /// For a thing that is asked for by its id: then it is that `thing` which does not exist.
    pub async fn through(
        db: &mut PgConnection,
        caller: &Caller,
        slug: &str,
        thing: &'static str,
    ) -> Result<Self> {
        let contest = ContestRow::unguarded(db, slug).await?;
        Self::of(db, caller, contest).await?.ok_or(Error::NotFound(thing))
    }

    /// For staff, who read.
    pub async fn for_staff(db: &mut PgConnection, caller: &Caller, slug: &str) -> Result<Self> {
        caller.require_signed_in()?;
        let access = Self::to(db, caller, slug).await?;
        access.require_staff()?;
        Ok(access)
    }

    /// For staff, who change something.
    pub async fn for_ruling(db: &mut PgConnection, caller: &Caller, slug: &str) -> Result<Self> {
        let access = Self::for_staff(db, caller, slug).await?;
        access.require_live()?;
        Ok(access)
    }

    pub async fn of(
        db: &mut PgConnection,
        caller: &Caller,
        contest: ContestRow,
    ) -> Result<Option<Self>> {
        let public = contest.visibility == Visibility::Public;
        let outsider = Place { sees: public, deadline: contest.deadline, ..Place::default() };
        let mut place = match caller.id() {
            None => outsider.clone(),
            Some(id) => sqlx::query_as(
                "SELECT sees(c, $2), m.user_id IS NOT NULL AS member,
                        coalesce(m.staff, false) AS staff, mates(c.id, $2),
                        deadline_of(c.id, $2) AS deadline
                 FROM contests c LEFT JOIN members m ON m.contest_id = c.id AND m.user_id = $2
                 WHERE c.id = $1",
            )
            .bind(contest.id)
            .bind(id)
            .fetch_optional(db)
            .await?
            .unwrap_or_default(),
        };
        place.staff |= caller.is_admin();
        if caller.is_audience() {
            place = Place { sees: place.sees, ..outsider };
        }
        Ok(place.sees.then(|| Self { contest, caller: caller.clone(), place }))
    }

    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// Admins are staff everywhere.
    pub fn is_staff(&self) -> bool {
        self.place.staff
    }

    pub fn require_staff(&self) -> Result<()> {
        self.caller.require_signed_in()?;
        if self.is_staff() { Ok(()) } else { Err(Error::AdminOnly) }
    }

    /// The caller and the rest of their team. Empty for a stranger.
    pub fn mates(&self) -> &[i64] {
        &self.place.mates
    }

    /// Whether what this account owns is the caller's team's.
    pub fn shares(&self, owner_id: i64) -> bool {
        self.place.mates.contains(&owner_id)
    }

    pub fn acts_for(&self, owner_id: i64) -> bool {
        self.is_staff() || self.shares(owner_id)
    }

    pub fn require_owner(&self, owner_id: i64) -> Result<()> {
        self.caller.require_signed_in()?;
        if self.acts_for(owner_id) { Ok(()) } else { Err(Error::OwnerOnly) }
    }

    /// Whether the caller may know who is behind this account's bots.
    pub fn knows(&self, owner_id: i64) -> bool {
        self.show_owners || owner_id == HOUSE_ID || self.acts_for(owner_id)
    }

    /// Blanks a login that the caller may not know.
    pub fn veil(&self, owner_id: i64, login: &mut String) {
        if !self.knows(owner_id) {
            login.clear();
        }
    }

    pub fn joined(&self) -> bool {
        let let_in = self.join_code.is_none() || self.place.member || self.is_staff();
        let_in && !self.place.mates.is_empty()
    }

    /// Refuses all but those who may enter and play, and everyone once the contest is archived.
    pub fn require_joined(&self) -> Result<()> {
        self.caller.require_signed_in()?;
        self.require_live()?;
        if self.joined() { Ok(()) } else { Err(Error::JoinRequired) }
    }

    /// The caller's own deadline, which an extension may have moved.
    pub fn own_deadline(&self) -> Option<DateTime<Utc>> {
        self.place.deadline
    }

    /// Refuses a time outside the caller's own hours, staff or not.
    pub fn require_hours(&self, at: DateTime<Utc>) -> Result<()> {
        self.require_live()?;
        match (self.opens_at, self.own_deadline()) {
            (Some(opens_at), _) if at < opens_at => Err(Error::NotOpenYet(opens_at)),
            (_, Some(deadline)) if at > deadline => Err(Error::DeadlinePassed(deadline)),
            _ => Ok(()),
        }
    }

    /// Refuses a contestant's change to a bot outside their hours.
    pub fn require_open(&self, at: DateTime<Utc>) -> Result<()> {
        if self.is_staff() { self.require_live() } else { self.require_hours(at) }
    }

    /// Refuses a contestant's change of team once the contest's own deadline has passed: or they
    /// could join a team that has an extension.
    pub fn require_teams_open(&self) -> Result<()> {
        self.require_joined()?;
        match self.deadline.filter(|&deadline| Utc::now() > deadline && !self.is_staff()) {
            Some(deadline) => Err(Error::DeadlinePassed(deadline)),
            None if self.team_size == 1 => {
                Err(Error::Conflict(cause!("no-teams", "this contest is not played in teams")))
            }
            None => Ok(()),
        }
    }

    /// Whether the caller may see what was played on the secret seeds: staff, and the others once
    /// no one can hand in any more.
    pub async fn sees_secret_seeds(&self, db: &mut PgConnection) -> Result<bool> {
        Ok(self.is_staff() || self.last_deadline(db).await?.is_some_and(|last| Utc::now() > last))
    }
}
