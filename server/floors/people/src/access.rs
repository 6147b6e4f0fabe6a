//! Who may see or do a thing in a contest. Every call on a caller's behalf starts here.
//!
//! Lists across contests filter with the SQL function `sees`, which this uses too.

use std::ops::Deref;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_referee::Description;
use stallmanite_types::{Error, MatchKind, Result, Visibility};

use crate::caller::{Caller, HOUSE_ID, HOUSE_LOGIN};
use crate::contests::ContestRow;

/// A contest that the caller may see, and what the caller is in it.
#[derive(Clone)]
pub struct Access {
    contest: ContestRow,
    caller: Caller,
    place: Place,
}

#[derive(Clone, Default, sqlx::FromRow)]
struct Place {
    sees: bool,
    signed_in: bool,
    member: bool,
    /// A member whom someone has vouched for. Anyone can join an open contest.
    classmate: bool,
    staff: bool,
    entry_id: Option<i64>,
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
                "SELECT sees(c, $2), true AS signed_in, m.user_id IS NOT NULL AS member,
                        m.user_id IS NOT NULL
                            AND (m.invited OR NOT u.self_made AND NOT u.public_login) AS classmate,
                        coalesce(m.staff, false) AS staff, a.entry_id,
                        coalesce(deadline_of(a.entry_id), c.deadline) AS deadline
                 FROM contests c JOIN users u ON u.id = $2
                 LEFT JOIN members m ON m.contest_id = c.id AND m.user_id = $2
                 LEFT JOIN authors a ON a.contest_id = c.id AND a.user_id = $2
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

    /// The entry that the caller works on, once they have anything in the contest.
    pub fn entry_id(&self) -> Option<i64> {
        self.place.entry_id
    }

    /// Whether the caller works on this entry.
    pub fn shares(&self, entry_id: i64) -> bool {
        self.place.entry_id == Some(entry_id)
    }

    pub fn acts_for(&self, entry_id: i64) -> bool {
        self.is_staff() || self.shares(entry_id)
    }

    pub fn require_author(&self, entry_id: i64) -> Result<()> {
        self.caller.require_signed_in()?;
        if self.acts_for(entry_id) { Ok(()) } else { Err(Error::OwnerOnly) }
    }

    /// Whether a bot is one of a package's secret house bots, and the caller is no admin. One game
    /// serves many contests, and an assistant in one may be a student in another.
    pub fn is_denied_house_bot(&self, game: &Description, owner_id: i64, name: &str) -> bool {
        let secret = game.manifest().is_some_and(|it| !it.is_public_bot(name));
        owner_id == HOUSE_ID && secret && !self.caller.is_admin()
    }

    /// For those who may otherwise read or publish the bot's code.
    pub fn require_right_to_code(&self, owner_id: i64, name: &str) -> Result<()> {
        let denied = self.is_denied_house_bot(&self.ruleset.game()?, owner_id, name);
        if denied { Err(Error::AdminOnly) } else { Ok(()) }
    }

    /// Whether the caller may know the login of one of an entry's authors. One that is not `public`
    /// came from a class list or a provider, and stays within the class.
    pub fn knows(&self, entry_id: i64, public: bool) -> bool {
        self.acts_for(entry_id) || self.show_owners && (public || self.place.classmate)
    }

    /// Blanks a login that the caller may not know.
    pub fn veil(&self, entry_id: i64, public: bool, login: &mut String) {
        if login != HOUSE_LOGIN && !self.knows(entry_id, public) {
            login.clear();
        }
    }

    pub fn joined(&self) -> bool {
        self.place.signed_in && (self.join_code.is_none() || self.place.member || self.is_staff())
    }

    /// Makes someone a member, on the caller's word. Staff who are not admins learn nothing about
    /// a person by enrolling their login.
    pub async fn enrol(&self, db: &mut PgConnection, user_id: i64) -> Result<()> {
        let own = self.caller.id() == Some(user_id);
        self.add_member(db, user_id, self.is_staff(), own || self.caller.is_admin()).await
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
        match (self.opens_at, self.closing_for(self.own_deadline())) {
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

    /// Whether the caller may see how an entry did on the secret seeds: staff, and its own team once
    /// that team can hand in no more.
    pub fn sees_marking_of(&self, entry_id: i64) -> bool {
        self.is_staff() || self.shares(entry_id) && self.is_closed()
    }

    /// Whether the caller can hand in no more, even late.
    pub fn is_closed(&self) -> bool {
        self.closing_for(self.own_deadline()).is_some_and(|closing| Utc::now() > closing)
    }

    /// Whether the caller may see a match. `entry_id` is that of its first bot.
    pub fn sees_match(&self, purpose: MatchKind, hidden: bool, entry_id: i64) -> bool {
        match purpose {
            MatchKind::Run | MatchKind::Practice => self.acts_for(entry_id),
            MatchKind::Marking => self.sees_marking_of(entry_id),
            MatchKind::Tournament => !hidden || self.is_staff(),
            MatchKind::Trial | MatchKind::Challenge | MatchKind::Ladder => true,
        }
    }
}
