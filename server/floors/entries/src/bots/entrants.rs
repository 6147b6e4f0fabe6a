//! Versions as they take part in matches.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::text::BotName;
use stallmanite_people::access::Access;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Error, Result, Standing};

/// A version, with its bot and owner.
#[derive(Debug, Clone, Default, sqlx::FromRow)]
pub struct Entrant {
    pub version_id: i64,
    pub original_id: i64,
    pub version: i32,
    pub sha256: [u8; 32],
    pub language: String,
    pub source_built: bool,
    pub bot_id: i64,
    pub bot: String,
    pub name_key: String,
    pub withdrawn: bool,
    pub disqualified: bool,
    pub entry_id: i64,
    /// False for the bots of the house and of the staff.
    pub competes: bool,
    pub owner_id: i64,
    pub owner: String,
    pub public_login: bool,
    /// Only [`Field::for_marks`] gives this and the next.
    #[sqlx(default)]
    pub handed_in_at: DateTime<Utc>,
    /// The days begun since its deadline, if it is late work.
    #[sqlx(default)]
    pub days_late: i32,
}

macro_rules! select_entrants {
    ($(+ $columns:literal,)? $rest:literal) => {
        concat!(
            "SELECT v.id AS version_id, v.original_id, v.number AS version, v.sha256,
                    v.language, v.source_built,
                    b.id AS bot_id, b.name AS bot, b.name_key, b.withdrawn, b.disqualified,
                    b.entry_id, competes(b.entry_id), b.owner_id, u.login AS owner, u.public_login",
            $(", ", $columns,)?
            " FROM bots b JOIN users u ON u.id = b.owner_id JOIN versions v ON ",
            $rest
        )
    };
}

impl Entrant {
    /// These versions, by id.
    pub async fn by_id(db: &mut PgConnection, ids: &[i64]) -> Result<HashMap<i64, Self>> {
        let query = sqlx::query_as(select_entrants!("v.bot_id = b.id WHERE v.id = ANY($1)"));
        let entrants: Vec<Self> = query.bind(ids).fetch_all(db).await?;
        Ok(entrants.into_iter().map(|entrant| (entrant.version_id, entrant)).collect())
    }

    /// [`Self::in_order`], without the owners whom the caller may not know.
    pub async fn seen_by(
        db: &mut PgConnection,
        contest: &Access,
        ids: &[i64],
    ) -> Result<Vec<Self>> {
        let mut entrants = Self::in_order(db, ids).await?;
        entrants
            .iter_mut()
            .for_each(|each| contest.veil(each.entry_id, each.public_login, &mut each.owner));
        Ok(entrants)
    }

    /// These versions, in this order.
    pub async fn in_order(db: &mut PgConnection, ids: &[i64]) -> Result<Vec<Self>> {
        let by_id = Self::by_id(db, ids).await?;
        Ok(ids.iter().map(|id| by_id[id].clone()).collect())
    }

    /// The bots whose first hand-ins, in by `time`, have no verdict. They have only names so far.
    pub async fn newcomers(
        db: &mut PgConnection,
        contest: &ContestRow,
        time: DateTime<Utc>,
    ) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT DISTINCT name_key, competes(entry_id) FROM hand_ins
             WHERE contest_id = $1 AND received_at <= $2
             AND status IN ('checking', 'failed') AND bot_id IS NULL",
        );
        let keys: Vec<(String, bool)> = query.bind(contest.id).bind(time).fetch_all(db).await?;
        Ok(keys
            .into_iter()
            .map(|(name_key, competes)| Self { name_key, competes, ..Self::default() })
            .collect())
    }

    /// The names of those that are disqualified.
    pub fn disqualified(entrants: &[Self]) -> Vec<String> {
        entrants.iter().filter(|each| each.disqualified).map(|each| each.bot.clone()).collect()
    }

    pub fn standing(&self, line: &stallmanite_formats::Standing) -> Standing {
        Standing {
            rank: line.rank,
            bot: self.bot.clone(),
            owner: self.owner.clone(),
            version: self.version,
            points: line.points,
            mean_score: line.mean_score,
            games: line.games.into(),
            withdrawn: self.withdrawn,
            disqualified: self.disqualified,
            lineup: None,
        }
    }
}

/// The versions that stand for the bots that are not withdrawn.
pub struct Field(Vec<Entrant>);

impl Field {
    pub async fn active(db: &mut PgConnection, contest: &ContestRow) -> Result<Self> {
        let query = sqlx::query_as(select_entrants!(
            "v.id = b.active_version_id WHERE b.contest_id = $1 AND NOT b.withdrawn ORDER BY b.id"
        ));
        Ok(Self(query.bind(contest.id).fetch_all(db).await?))
    }

    /// The versions that count, as things stood at `time`.
    pub async fn handed_in(
        db: &mut PgConnection,
        contest: &ContestRow,
        time: DateTime<Utc>,
    ) -> Result<Self> {
        let query = sqlx::query_as(select_entrants!(
            "v.id = (SELECT version_id FROM counted_activation(b.id, deadline_of(b.entry_id), $2))
             WHERE b.contest_id = $1 AND NOT b.withdrawn ORDER BY b.id"
        ));
        Ok(Self(query.bind(contest.id).bind(time).fetch_all(db).await?))
    }

    /// The version of each bot that counts, followed by its late work if it has any.
    pub async fn for_marks(db: &mut PgConnection, contest: &ContestRow) -> Result<Self> {
        let query = sqlx::query_as(concat!(
            "WITH marked AS MATERIALIZED (
                 SELECT a.* FROM bots b, marked_activations(b.id, deadline_of(b.entry_id), $2) a
                 WHERE b.contest_id = $1 AND NOT b.withdrawn) ",
            select_entrants!(
                + "coalesce(late_at, v.uploaded_at) AS handed_in_at, days_late",
                "v.bot_id = b.id JOIN marked ON version_id = v.id ORDER BY b.id, days_late"
            )
        ));
        let mut all: Vec<Entrant> =
            query.bind(contest.id).bind(contest.late_until).fetch_all(db).await?;
        // The same module again could only earn less.
        all.dedup_by_key(|entrant| entrant.original_id);
        Ok(Self(all))
    }

    /// Adds those whose names it lacks.
    pub fn with(mut self, mut newcomers: Vec<Entrant>) -> Self {
        let known: HashSet<&str> = self.0.iter().map(|entrant| &*entrant.name_key).collect();
        newcomers.retain(|entrant| !known.contains(&*entrant.name_key));
        self.0.extend(newcomers);
        self
    }

    /// Disqualified bots too.
    pub fn all(self) -> Vec<Entrant> {
        self.0
    }

    pub fn eligible(self) -> Vec<Entrant> {
        self.0.into_iter().filter(|entrant| !entrant.disqualified).collect()
    }

    /// The bots of a request's field `bots`, in its order.
    pub fn named(self, names: &[String]) -> Result<Vec<Entrant>> {
        let by_key: HashMap<&str, &Entrant> = self.0.iter().map(|e| (&*e.name_key, e)).collect();
        let mut seen = HashSet::new();
        let find = |name: &String| {
            let key = BotName::parse(name).ok().map(|name| name.key);
            let problem = match key.and_then(|key| by_key.get(&*key).copied()) {
                None => cause!("no-such-bot", "is not a bot in this contest"),
                Some(entrant) if entrant.disqualified => cause!("disqualified", "is disqualified"),
                Some(entrant) if !seen.insert(&entrant.name_key) => {
                    cause!("named-twice", "is named twice")
                }
                Some(entrant) => return Ok(entrant.clone()),
            };
            let name: String = name.chars().take(60).collect();
            Err(Error::invalid(
                "bots",
                cause!("named-bot", "{name} {problem}", name = format!("{name:?}"), problem),
            ))
        };
        names.iter().map(find).collect()
    }
}
