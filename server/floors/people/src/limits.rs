//! Limits on how often something may be tried. The counts are in the database, so they hold
//! across servers.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_types::{Error, Result};

use crate::People;

/// One contestant's runs in a minute.
const RUNS_PER_MINUTE: u32 = 60;

/// What one person may use. Past a rate, a call is refused with [`Error::TooMany`]. Admins have none once signed
/// in. The defaults leave room for a classroom of 100 behind one address.
#[derive(Debug, Clone)]
pub struct Limits {
    /// Wrong passwords or join codes in a minute, for one account from one address.
    pub wrong_guesses_per_minute: u32,
    /// Wrong passwords in a minute from one address, over all accounts.
    pub wrong_guesses_per_address: u32,
    /// Sign-ups in an hour from one address.
    pub sign_ups_per_hour: u32,
    /// One contestant's uploads in a minute, refused ones included.
    pub uploads_per_minute: u32,
    /// One contestant's challenges in an hour.
    pub challenges_per_hour: u32,
    /// The further tokens that one contestant makes in an hour.
    pub tokens_per_hour: u32,
    /// The files that one contestant stores in one contest, in MiB. Past it, more are refused.
    pub stored_mib: u32,
    /// The text that one contestant saves in drafts and their history in a minute, in MiB.
    pub draft_mib_per_minute: u32,
    /// The CPU seconds that one account, or all who are signed out, may cause at once by having games
    /// drawn or exported.
    pub rereading_seconds: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            wrong_guesses_per_minute: 10,
            wrong_guesses_per_address: 500,
            sign_ups_per_hour: 1000,
            uploads_per_minute: 120,
            challenges_per_hour: 120,
            tokens_per_hour: 120,
            stored_mib: 2048,
            draft_mib_per_minute: 10,
            rereading_seconds: 30,
        }
    }
}

/// One counter with its limit.
pub struct Allowance {
    key: String,
    what: Cause,
    limit: u32,
    seconds: f64,
}

/// An IPv6 user has a whole /64 to pick addresses from.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

impl Limits {
    pub(crate) fn sign_ins(&self, login: &str, from: IpAddr) -> [Allowance; 2] {
        let from = network(from);
        let account = self.passwords(&format!("{login} from {from}"));
        let (key, limit) = (format!("wrong passwords from {from}"), self.wrong_guesses_per_address);
        let address = Allowance { key, what: account.what.clone(), limit, seconds: 60. };
        [account, address]
    }

    pub fn passwords(&self, who: &str) -> Allowance {
        let what = cause!("many-passwords", "too many wrong passwords");
        self.guesses(format!("wrong passwords by {who}"), what)
    }

    pub fn join_codes(&self, login: &str) -> Allowance {
        let what = cause!("many-join-codes", "too many wrong join codes");
        self.guesses(format!("wrong join codes by {login}"), what)
    }

    fn guesses(&self, key: String, what: Cause) -> Allowance {
        Allowance { key, what, limit: self.wrong_guesses_per_minute, seconds: 60. }
    }

    pub(crate) fn sign_ups(&self, from: IpAddr) -> Allowance {
        let (key, limit) = (format!("sign-ups from {}", network(from)), self.sign_ups_per_hour);
        let what = cause!("many-sign-ups", "too many sign-ups from this address");
        Allowance { key, what, limit, seconds: 3600. }
    }

    pub fn uploads(&self, user_id: i64) -> Allowance {
        let limit = self.uploads_per_minute;
        let what = cause!("many-uploads", "too many uploads");
        Allowance { key: format!("uploads by {user_id}"), what, limit, seconds: 60. }
    }

    /// Files for a draft have a count of their own, so that they never cost a hand-in.
    pub fn sendings(&self, user_id: i64) -> Allowance {
        Allowance { key: format!("files sent by {user_id}"), ..self.uploads(user_id) }
    }

    pub fn runs(&self, user_id: i64) -> Allowance {
        let what = cause!("many-runs", "too many runs");
        Allowance { key: format!("runs by {user_id}"), what, limit: RUNS_PER_MINUTE, seconds: 60. }
    }

    /// It counts KiB.
    pub fn drafts(&self, user_id: i64) -> Allowance {
        let (key, limit) = (format!("drafts by {user_id}"), self.draft_mib_per_minute << 10);
        let what = cause!("many-drafts", "too much text was saved in the last minute");
        Allowance { key, what, limit, seconds: 60. }
    }

    pub fn tokens(&self, user_id: i64) -> Allowance {
        let limit = self.tokens_per_hour;
        let what = cause!("many-tokens", "too many new tokens");
        Allowance { key: format!("tokens by {user_id}"), what, limit, seconds: 3600. }
    }

    pub fn challenges(&self, user_id: i64) -> Allowance {
        let (key, limit) = (format!("challenges by {user_id}"), self.challenges_per_hour);
        let what = cause!("many-challenges", "too many challenges");
        Allowance { key, what, limit, seconds: 3600. }
    }
}

impl Allowance {
    /// Counts an attempt before it is made, so that a burst cannot slip past the limit.
    pub async fn spend(&self, db: &mut PgConnection) -> Result<()> {
        self.spend_many(db, 1).await
    }

    /// The same for so many at once. Any number is allowed as the first of its period.
    pub async fn spend_many(&self, db: &mut PgConnection, many: u32) -> Result<()> {
        let (count, wait): (i32, f64) = sqlx::query_as(
            "INSERT INTO attempts AS a VALUES ($1, $3, now() + make_interval(secs => $2))
             ON CONFLICT (key) DO UPDATE SET
                 count = CASE WHEN a.resets_at > now() THEN a.count + $3 ELSE $3 END,
                 resets_at = CASE WHEN a.resets_at > now() THEN a.resets_at
                                  ELSE excluded.resets_at END
             RETURNING count, extract(epoch FROM resets_at - now())::float8",
        )
        .bind(&self.key)
        .bind(self.seconds)
        .bind(many.min(self.limit).max(1).cast_signed())
        .fetch_one(db)
        .await?;
        if count as u32 <= self.limit {
            return Ok(());
        }
        let retry_after = Duration::from_secs(wait.ceil() as u64);
        Err(Error::TooMany { what: self.what.clone(), retry_after })
    }
}

impl People {
    pub async fn spend(&self, allowance: &Allowance) -> Result<()> {
        allowance.spend(&mut *self.db.connection().await?).await
    }

    /// Counts a guess, judges it, and takes the count back if it was right. Few are under way at
    /// once, so that a burst of right ones stays below the limit.
    pub async fn guess<T>(
        &self,
        allowances: &[Allowance],
        judge: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let _turn = self.guessing.acquire().await.map_err(Error::internal)?;
        for allowance in allowances {
            self.spend(allowance).await?;
        }
        let right = judge.await?;
        sqlx::query("UPDATE attempts SET count = count - 1 WHERE key = ANY($1) AND count > 0")
            .bind(allowances.iter().map(|allowance| &*allowance.key).collect::<Vec<_>>())
            .execute(&mut *self.db.connection().await?)
            .await?;
        Ok(right)
    }

    /// Whether this is the first time in a day that any server has been given this key. A form
    /// that must act once asks before it acts.
    pub async fn first_use(&self, key: &[u8; 32]) -> Result<bool> {
        let query = sqlx::query(
            "INSERT INTO attempts VALUES ('form ' || $1, 1, now() + interval '1 day')
             ON CONFLICT DO NOTHING",
        );
        let used = query.bind(hex::encode(key)).execute(&mut *self.db.connection().await?).await?;
        Ok(used.rows_affected() == 1)
    }

    /// Undoes [`Self::first_use`], for a form that did not act after all.
    pub async fn forget_use(&self, key: &[u8; 32]) -> Result<()> {
        let query = sqlx::query("DELETE FROM attempts WHERE key = 'form ' || $1");
        query.bind(hex::encode(key)).execute(&mut *self.db.connection().await?).await?;
        Ok(())
    }
}
