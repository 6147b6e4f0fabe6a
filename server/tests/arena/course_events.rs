//! Random courses, checked against a small model. `COURSE_SEEDS=200` runs more of them.

use std::collections::BTreeSet;

use chrono::Utc;
use serde_json::json;
use stallmanite_arena::*;
use stallmanite_referee::Stream;

use crate::support::*;

const LOGINS: [&str; 6] = ["p0", "p1", "p2", "p3", "p4", "p5"];
const LIST: &[u8] = b"login,student number,team\np0,0,A\np1,1,A\np2,2,B\np3,3,C\np4,4,\np5,5,\n";
const TEAMS: [&str; 4] = ["A", "B", "C", "D"];
const TEAM_SIZE: usize = 3;
const MARKS: f64 = 5.0;
/// Of work that is one day late, at the contest's penalty.
const LATE_SHARE: f64 = 0.7;

#[derive(Debug, Clone, Copy)]
enum Event {
    Save(usize),
    Upload(usize, bool),
    Join(usize, &'static str),
    Leave(usize),
    /// By staff. It merges two entries if the person was alone.
    Move(usize, Option<&'static str>),
    ImportAgain,
    Extend(usize),
    TakeBack(usize),
    Disqualify(usize),
    Delete(usize),
    Close,
    Mark,
    /// Opens or ends the time for late work.
    TakeLateWork(bool),
    Adjust(usize, i8),
    /// Changes the milestone's marks and seeds.
    Reweigh(u8),
    Release,
}

#[derive(Debug, Clone)]
struct ModelBot {
    name: String,
    /// Whether each passes the milestone, and whether it came after the contest's deadline.
    versions: Vec<(bool, bool)>,
    disqualified: bool,
}

/// A text, and the account that saved it.
type Saved = (String, usize);

#[derive(Debug, Clone, Default)]
struct Entry {
    team: Option<&'static str>,
    bot: Option<ModelBot>,
    /// The account that it was given for.
    extension: Option<usize>,
    draft: Option<Saved>,
    kept: Vec<Saved>,
}

#[derive(Debug, Clone)]
struct Person {
    /// In the order in which accounts were made.
    account: usize,
    entry: usize,
    deleted: bool,
    adjustment: f64,
}

#[derive(Debug, Clone)]
struct Model {
    people: Vec<Person>,
    entries: Vec<Entry>,
    accounts: usize,
    hand_ins: i64,
    closed: bool,
    takes_late_work: bool,
    marks: f64,
    marking: bool,
    released: bool,
}

impl Model {
    fn new() -> Self {
        let person = |(account, entry)| Person { account, entry, deleted: false, adjustment: 0.0 };
        let entry = |team| Entry { team, ..Entry::default() };
        Self {
            people: [0, 0, 1, 2, 3, 4].into_iter().enumerate().map(person).collect(),
            entries: [Some("A"), Some("B"), Some("C"), None, None].map(entry).into(),
            accounts: LOGINS.len(),
            hand_ins: 0,
            closed: false,
            takes_late_work: false,
            marks: MARKS,
            marking: false,
            released: false,
        }
    }

    fn entry(&mut self, who: usize) -> &mut Entry {
        &mut self.entries[self.people[who].entry]
    }

    fn authors(&self, entry: usize) -> Vec<usize> {
        self.people.iter().filter(|it| it.entry == entry).map(|it| it.account).collect()
    }

    fn team(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.team == Some(name))
    }

    fn is_open_for(&mut self, who: usize) -> bool {
        !self.closed || self.entry(who).extension.is_some()
    }

    fn is_out(&self, entry: usize) -> bool {
        self.entries[entry].bot.as_ref().is_some_and(|bot| bot.disqualified)
    }

    fn leave(&mut self, who: usize, by_staff: bool) {
        let Person { account, entry, .. } = self.people[who];
        let heir = self.authors(entry).into_iter().filter(|&it| it != account).min();
        let team = &mut self.entries[entry];
        let Some(heir) = heir else { return team.team = None };
        let named = team.extension == Some(account);
        let own = Entry {
            extension: team.extension.filter(|_| named && by_staff),
            draft: team.draft.clone(),
            kept: team.kept.iter().filter(|(_, by)| *by == account).cloned().collect(),
            ..Entry::default()
        };
        if named {
            team.extension = Some(heir);
        }
        self.people[who].entry = self.entries.len();
        self.entries.push(own);
    }

    fn join(&mut self, who: usize, into: usize, by_staff: bool) -> Option<()> {
        if self.people[who].entry == into {
            return Some(());
        }
        self.leave(who, by_staff);
        let from = self.people[who].entry;
        let both = self.entries[from].bot.is_some() && self.entries[into].bot.is_some();
        let full = self.authors(into).len() == TEAM_SIZE;
        (!both && !full && !self.is_out(from) && !self.is_out(into)).then_some(())?;
        let (own, team) = (std::mem::take(&mut self.entries[from]), &mut self.entries[into]);
        team.kept.extend(own.kept);
        if let Some(draft) = own.draft {
            team.kept.extend(team.draft.clone().into_iter().chain([draft.clone()]));
            team.draft.get_or_insert(draft);
        }
        team.bot = team.bot.take().or(own.bot);
        team.extension = team.extension.or(own.extension);
        self.people[who].entry = into;
        Some(())
    }

    /// `None` if the server must refuse the event.
    fn after(mut self, event: Event, text: &str) -> Option<Self> {
        let require = |holds: bool| holds.then_some(());
        match event {
            Event::Save(who) => {
                self.entry(who).draft = Some((text.into(), self.people[who].account))
            }
            Event::Upload(who, good) => {
                let is_taken = self.is_open_for(who) || self.takes_late_work;
                require(is_taken && !self.is_out(self.people[who].entry))?;
                self.hand_ins += 1;
                let (late, entry) = (self.closed, self.entry(who));
                let first =
                    ModelBot { name: text.into(), versions: Vec::new(), disqualified: false };
                entry.bot.get_or_insert(first).versions.push((good, late));
                entry.kept.extend(entry.draft.clone());
            }
            Event::Join(who, team) => {
                let (own, into) = (self.people[who].entry, self.team(team)?);
                require(!self.closed && (own == into || self.authors(own).len() == 1))?;
                self.join(who, into, false)?;
            }
            Event::Leave(who) => {
                require(!self.closed && !self.is_out(self.people[who].entry))?;
                self.leave(who, false);
            }
            Event::Move(who, team) => match team.and_then(|team| self.team(team)) {
                Some(into) => self.join(who, into, true)?,
                None => {
                    self.leave(who, true);
                    self.entry(who).team = team;
                }
            },
            Event::ImportAgain => {
                for person in self.people.iter_mut().filter(|person| person.deleted) {
                    (person.account, person.deleted) = (self.accounts, false);
                    self.accounts += 1;
                }
            }
            Event::Extend(who) => self.entry(who).extension = Some(self.people[who].account),
            Event::TakeBack(who) => drop(self.entry(who).extension.take()?),
            Event::Disqualify(who) => self.entry(who).bot.as_mut()?.disqualified ^= true,
            Event::Delete(who) => {
                if self.is_open_for(who) {
                    self.leave(who, false);
                    let closed = self.closed;
                    self.entry(who).bot.take_if(|bot| !closed && !bot.disqualified);
                }
                self.people[who].deleted = true;
            }
            Event::Close => self.closed = true,
            Event::Mark => self.marking = true,
            Event::TakeLateWork(takes) => self.takes_late_work = takes,
            Event::Adjust(who, marks) => self.people[who].adjustment = marks.into(),
            Event::Reweigh(marks) => self.marks = marks.into(),
            Event::Release => {
                require(self.released || self.closed && self.marking && !self.takes_late_work)?;
                self.released = true;
            }
        }
        Some(self)
    }

    /// Someone's team, version, status and total.
    fn mark(&self, who: usize) -> (Option<&str>, Option<i32>, MarkStatus, Option<f64>) {
        let entry = &self.entries[self.people[who].entry];
        let counts = |&(_, late): &(bool, bool)| !late || entry.extension.is_some();
        let counted =
            entry.bot.as_ref().and_then(|bot| Some((bot, bot.versions.iter().rposition(counts)?)));
        let worth = |bot: &ModelBot, at: usize| if bot.versions[at].0 { self.marks } else { 0.0 };
        let in_time = counted.map(|(bot, at)| (at, worth(bot, at)));
        let late = entry.bot.as_ref().filter(|_| self.takes_late_work).and_then(|bot| {
            let last = bot.versions.len() - 1;
            (!counts(&bot.versions[last])).then(|| (last, worth(bot, last) * LATE_SHARE))
        });
        let is_out = self.is_out(self.people[who].entry);
        let is_better =
            |late: &(usize, f64)| in_time.is_none_or(|(_, marks)| !is_out && late.1 > marks);
        let (status, version, total) = match late.filter(is_better).or(in_time) {
            None => (MarkStatus::NoEntry, None, 0.0),
            Some((at, _)) if is_out => (MarkStatus::Disqualified, Some(at), 0.0),
            Some((at, marks)) => (MarkStatus::Marked, Some(at), marks),
        };
        let total = ((total + self.people[who].adjustment).max(0.0) * 100.0).round() / 100.0;
        (entry.team, version.map(|at| at as i32 + 1), status, Some(total))
    }

    fn sees_total(&self, who: usize) -> bool {
        let is_extended = self.entries[self.people[who].entry].extension.is_some();
        self.released && !self.takes_late_work && !is_extended
    }
}

struct Course {
    world: World,
    pupils: Vec<Caller>,
    model: Model,
}

impl Course {
    async fn new() -> Self {
        let world = World::cup(json!({"team_size": TEAM_SIZE, "deadline": "2098-01-01T00:00:00Z",
            "late_penalty": 30,
            "settings": {"duration": 10, "fuel": 20_000}}))
        .await;
        let milestone = json!({"name": "Play", "opponents": ["idle"], "seeds": 1, "marks": MARKS, "min_score": -1000});
        world.competitions.create_milestone(&world.admin, "cup", request(milestone)).await.unwrap();
        let mut course =
            Self { world, pupils: vec![Caller::stranger(); LOGINS.len()], model: Model::new() };
        course.import().await.unwrap();
        course
    }

    async fn import(&mut self) -> Result<()> {
        let options = ImportOptions { contest: Some("cup".into()), ..ImportOptions::default() };
        let accounts =
            self.world.entries.import_class(&self.world.admin, LIST, &options).await?.accounts?;
        for (pupil, ImportedUser { login, password, .. }) in self.pupils.iter_mut().zip(accounts) {
            let Some(password) = password else { continue };
            let signed = self
                .world
                .people
                .sign_in(Credentials { login, password }, HERE, TokenKind::Api)
                .await?;
            *pupil = self.world.people.authenticate(&signed.token).await?;
        }
        Ok(())
    }

    /// The model is still as it was before the event.
    async fn perform(&mut self, event: Event, text: &str, step: u32) -> Result<()> {
        let (world, admin) = (&self.world, &self.world.admin);
        let bot = |who: usize| self.model.entries[self.model.people[who].entry].bot.clone();
        match event {
            Event::Save(who) => {
                let revision = world
                    .entries
                    .draft(&self.pupils[who], "cup", "python")
                    .await
                    .map_or(0, |it| it.revision);
                let changes = DraftChanges {
                    data: None,
                    revision,
                    files: vec![SourceFile::new("bot.py", text)],
                };
                world
                    .entries
                    .save_draft(&self.pupils[who], "cup", "python", changes)
                    .await
                    .map(drop)
            }
            Event::Upload(who, good) => {
                let name = bot(who).map_or(text.to_owned(), |bot| bot.name);
                let module = if good { thinking(1 + step % 3) } else { spin() };
                world.send(&self.pupils[who], &name, module).await.map(drop)
            }
            Event::Join(who, team) => {
                let teams = world.entries.teams(admin, "cup", &Paging::default()).await?.items;
                let code = teams.into_iter().find(|it| it.name == team).map(|it| it.code);
                world.entries.join_team(&self.pupils[who], "cup", Join { code }).await.map(drop)
            }
            Event::Leave(who) => world.entries.leave_team(&self.pupils[who], "cup").await,
            Event::Move(who, team) => world
                .entries
                .set_member(admin, "cup", LOGINS[who], request(json!({"team": team})))
                .await
                .map(drop),
            Event::ImportAgain => self.import().await,
            Event::Extend(who) => {
                let until = request(json!({"deadline": "2099-01-01T00:00:00Z"}));
                world.entries.extend(admin, "cup", LOGINS[who], until).await.map(drop)
            }
            Event::TakeBack(who) => world.entries.revoke_extension(admin, "cup", LOGINS[who]).await,
            Event::Disqualify(who) => {
                let bot = bot(who).ok_or(Error::NotFound("bot"))?;
                let ruling = request(json!({"disqualified": !bot.disqualified}));
                world.entries.disqualify(admin, "cup", &bot.name, ruling).await.map(drop)
            }
            Event::Delete(who) => world.entries.delete_user(&self.pupils[who], LOGINS[who]).await,
            Event::Close => world
                .competitions
                .update_contest(admin, "cup", request(json!({"deadline": Utc::now()})))
                .await
                .map(drop),
            Event::Mark => world.reports.start_marking(admin, "cup").await.map(drop),
            Event::TakeLateWork(takes) => {
                let until = request(json!({"late_until": takes.then_some("2098-06-01T00:00:00Z")}));
                world.competitions.update_contest(admin, "cup", until).await.map(drop)
            }
            Event::Adjust(who, marks) => {
                let adjustment = request(json!({"marks": marks}));
                world.reports.adjust(admin, "cup", LOGINS[who], adjustment).await.map(drop)
            }
            Event::Reweigh(marks) => {
                let changes = request(json!({"marks": marks, "seeds": 1 + marks % 2}));
                world.competitions.update_milestone(admin, "cup", 1, changes).await.map(drop)
            }
            Event::Release => {
                let release = request(json!({"copying_seen": true}));
                world.reports.release_marks(admin, "cup", release).await.map(drop)
            }
        }
    }

    async fn check_work(&self, story: &str) {
        for (who, person) in self.model.people.iter().enumerate().filter(|(_, it)| !it.deleted) {
            let (pupil, entry, all) =
                (&self.pupils[who], &self.model.entries[person.entry], &Paging::default());
            let text = |mut files: Vec<SourceFile>| files.remove(0).text;
            let draft = self
                .world
                .entries
                .draft(pupil, "cup", "python")
                .await
                .ok()
                .map(|it| text(it.files));
            assert_eq!(
                draft.as_ref(),
                entry.draft.as_ref().map(|it| &it.0),
                "p{who}'s draft: {story}"
            );
            let history =
                self.world.entries.draft_history(pupil, "cup", "python", all).await.unwrap().items;
            let history: BTreeSet<_> = history.into_iter().map(|it| text(it.files)).collect();
            assert!(
                entry.kept.iter().all(|(text, _)| history.contains(text)),
                "p{who}'s history: {story}"
            );
            let bots =
                self.world.reports.bots(pupil, "cup", Some(LOGINS[who]), all).await.unwrap().items;
            let bots = Vec::from_iter(
                bots.iter().map(|bot| (&bot.name, bot.version as usize, bot.authors.mine)),
            );
            let expected =
                Vec::from_iter(entry.bot.iter().map(|bot| (&bot.name, bot.versions.len(), true)));
            assert_eq!(bots, expected, "p{who}'s bots: {story}");
        }
        let stored = "SELECT count(*) FROM hand_ins h JOIN versions v ON v.id = version_id
                      JOIN bots b ON b.id = v.bot_id WHERE b.entry_id = h.entry_id";
        assert_eq!(self.world.count(stored).await, self.model.hand_ins, "{story}");
    }

    async fn check_marks(&self, story: &str) {
        let marking = async || self.world.reports.marking(&self.world.admin, "cup").await.unwrap();
        until(async || (marking().await.status == MarkingStatus::Finished).then_some(())).await;
        let marks = self.world.reports.marks(&self.world.admin, "cup").await.unwrap();
        assert_eq!(Vec::from_iter(marks.iter().map(|mark| &*mark.login)), LOGINS, "{story}");
        for (who, mark) in marks.iter().enumerate() {
            let got = (mark.team.as_deref(), mark.version, mark.status, mark.total);
            assert_eq!(got, self.model.mark(who), "p{who}'s mark: {story}");
            assert_eq!(mark.student_id, Some(who.to_string()), "{story}");
            if !self.model.people[who].deleted {
                let own = self.world.reports.mark_of(&self.pupils[who], "cup", LOGINS[who]).await;
                let expected = mark.total.filter(|_| self.model.sees_total(who));
                assert_eq!(
                    own.ok().and_then(|it| it.total),
                    expected,
                    "p{who}'s own total: {story}"
                );
            }
        }
    }
}

const STEPS: u32 = 60;

fn pick(lot: &mut Stream, model: &Model, step: u32) -> Event {
    let (who, team) = (lot.below(6) as usize, TEAMS[lot.below(4) as usize]);
    match lot.below(30) {
        _ if step == STEPS / 2 => Event::Close,
        _ if step == STEPS => Event::Mark,
        0 => Event::Mark,
        1 => Event::ImportAgain,
        24 | 25 => Event::TakeLateWork(model.closed && !model.takes_late_work),
        26 => Event::Adjust(who, lot.below(9) as i8 - 4),
        27 => Event::Reweigh(1 + lot.below(9) as u8),
        28 => Event::Release,
        29 => Event::Mark,
        _ if model.people[who].deleted => Event::ImportAgain,
        2..=5 => Event::Save(who),
        6..=10 => Event::Upload(who, lot.below(3) > 0),
        11 | 12 => Event::Join(who, team),
        13 => Event::Leave(who),
        14..=16 => Event::Move(who, (lot.below(4) > 0).then_some(team)),
        17..=19 => Event::Extend(who),
        20 | 21 => Event::TakeBack(who),
        22 => Event::Disqualify(who),
        _ => Event::Delete(who),
    }
}

#[tokio::test]
async fn no_work_is_lost_and_every_mark_is_the_models_whatever_happens_in_a_course() {
    let seeds = std::env::var("COURSE_SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut course, mut lot) = (Course::new().await, Stream::new(seed, "course"));
        let (workers, mut story) = (course.world.work(1), format!("seed {seed}"));
        for step in 0..=STEPS {
            let (event, text) = (pick(&mut lot, &course.model, step), format!("work{step}"));
            story += &format!(", {event:?}");
            let expected = course.model.clone().after(event, &text);
            if matches!(event, Event::Release) && course.model.marking {
                course.check_marks(&story).await;
            }
            match (course.perform(event, &text, step).await, expected) {
                (Ok(()), Some(model)) => course.model = model,
                (Err(error), None) if error.kind() != ErrorKind::Internal => story += " refused",
                (outcome, _) => panic!("{outcome:?} is not the model's: {story}"),
            }
            course.check_work(&story).await;
            if matches!(event, Event::Mark | Event::Release) && course.model.marking {
                course.check_marks(&story).await;
            }
        }
        workers.stop().await;
    }
}
