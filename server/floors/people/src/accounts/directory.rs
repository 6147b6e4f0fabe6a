//! Which account is someone's, when a provider or a learning platform vouches for them.
//!
//! They get an account that is surely theirs. If one only may be, they wait for staff. Otherwise they
//! get a new one. So no one takes another's account, and no one gets a second without a word.

use std::collections::{BTreeSet, HashMap, HashSet};

use sqlx::PgConnection;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text;
use stallmanite_types::{Error, Result, Vouched};

use super::users::{LONGEST_REAL_NAME, LONGEST_STUDENT_ID};
use crate::caller::HOUSE_ID;

/// What the issuer of an identity starts with, if it is a learning platform.
pub const PLATFORM_ISSUER: &str = "lti:";

#[derive(sqlx::FromRow)]
struct Account {
    id: i64,
    login: String,
    email: Option<String>,
    claimed_emails: Vec<String>,
    real_name: Option<String>,
    student_id: Option<String>,
    platform_login: Option<String>,
    listed: bool,
    /// It is an admin's, or staff's in some contest.
    has_rights: bool,
    /// Someone signs on to it from this issuer already. A provider may give a former student's
    /// address to someone else.
    is_taken: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// One that is known to be the account's.
    Address(String),
    /// What a class list called them.
    UserName(String),
    /// An address, a login or a number that may be theirs.
    Like(String),
    /// The words of a real name, in whatever order.
    Name(BTreeSet<String>),
}

fn name_key(name: &str) -> Option<Key> {
    let name = text::searchable(name);
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Some(BTreeSet::from_iter(words.map(str::to_owned))).filter(|it| !it.is_empty()).map(Key::Name)
}

fn local_part(address: &str) -> &str {
    address.split('@').next().unwrap_or_default()
}

/// What a provider said, as it can be stored.
fn tidy(person: &Vouched) -> Vouched {
    let line = |said: &Option<String>, longest| text::one_line(said.as_deref()?, longest).ok()?;
    Vouched {
        email: person.email.as_deref().and_then(|email| text::email(email).ok()),
        username: line(&person.username, 254).map(|name| name.to_ascii_lowercase()),
        name: line(&person.name, LONGEST_REAL_NAME),
        student_id: line(&person.student_id, LONGEST_STUDENT_ID),
        ..person.clone()
    }
}

/// The accounts as one issuer's newcomers are matched against them. It reads them once, when the
/// first newcomer comes, and holds for one transaction.
#[derive(Default)]
pub struct Directory {
    issuer: String,
    sign_up_open: bool,
    trusted_domains: Vec<String>,
    accounts: Vec<Account>,
    by_key: HashMap<Key, Vec<usize>>,
    logins: HashSet<String>,
}

impl Directory {
    pub fn new(issuer: &str) -> Self {
        Self { issuer: issuer.into(), ..Self::default() }
    }

    fn is_platform(&self) -> bool {
        self.issuer.starts_with(PLATFORM_ISSUER)
    }

    fn trusts(&self, address: &str) -> bool {
        address
            .split_once('@')
            .is_some_and(|(_, at)| self.trusted_domains.iter().any(|it| it == at))
    }

    /// False if it had been read already.
    async fn read(&mut self, db: &mut PgConnection) -> Result<bool> {
        if !self.accounts.is_empty() {
            return Ok(false);
        }
        Lock::SignOn.wait(db, 0).await?;
        let settings = sqlx::query_as("SELECT sign_up_open, trusted_domains FROM server");
        (self.sign_up_open, self.trusted_domains) = settings.fetch_one(&mut *db).await?;
        let query = sqlx::query_as(
            "SELECT id, login, email, real_name, student_id, lower(platform_login) AS platform_login,
                    is_listed(u) AS listed,
                    admin OR id IN (SELECT user_id FROM members WHERE staff) AS has_rights,
                    id IN (SELECT user_id FROM identities WHERE issuer = $1) AS is_taken,
                    ARRAY(SELECT claimed_email FROM identities
                          WHERE user_id = id AND claimed_email IS NOT NULL) AS claimed_emails
             FROM users u WHERE deleted_at IS NULL AND id <> $2",
        );
        self.accounts = query.bind(&self.issuer).bind(HOUSE_ID).fetch_all(db).await?;
        for at in 0..self.accounts.len() {
            self.logins.insert(self.accounts[at].login.clone());
            for key in self.keys_of(&self.accounts[at]) {
                self.by_key.entry(key).or_default().push(at);
            }
        }
        Ok(true)
    }

    fn keys_of(&self, account: &Account) -> Vec<Key> {
        let Account { email, claimed_emails, student_id, platform_login, .. } = account;
        let sure = email.iter().chain(claimed_emails.iter().filter(|it| self.trusts(it)));
        let mut keys = Vec::from_iter(sure.cloned().map(Key::Address));
        keys.extend(email.iter().chain(claimed_emails).cloned().map(Key::Like));
        keys.extend(student_id.iter().map(|number| Key::Like(number.to_ascii_lowercase())));
        if account.listed {
            let as_key = |it: &String| match it.contains('@') {
                true => Key::Address(it.clone()),
                false => Key::UserName(it.clone()),
            };
            keys.extend(platform_login.iter().map(as_key));
            let names = platform_login.iter().chain(email).chain([&account.login]);
            keys.extend(names.map(|name| Key::Like(local_part(name).into())));
            keys.extend(account.real_name.as_deref().and_then(name_key));
        }
        keys
    }

    fn having(&self, key: Key) -> impl Iterator<Item = usize> {
        let found = self.by_key.get(&key).into_iter().flatten().copied();
        found.filter(|&at| !self.accounts[at].is_taken)
    }

    fn sure_address<'a>(&self, person: &'a Vouched) -> Option<&'a str> {
        person.email.as_deref().filter(|email| person.email_verified || self.trusts(email))
    }

    /// The accounts that their address or user name proves to be theirs.
    fn surely(&self, person: &Vouched) -> BTreeSet<usize> {
        let in_domain = person.email.as_deref().filter(|email| self.trusts(email));
        let username = person.username.as_deref().filter(|name| match name.contains('@') {
            true => self.trusts(name),
            false => in_domain.is_some(),
        });
        let addresses = self.sure_address(person).into_iter().chain(username);
        let mut found =
            BTreeSet::from_iter(addresses.flat_map(|it| self.having(Key::Address(it.into()))));
        let listed_as = |name| self.having(Key::UserName(local_part(name).into()));
        found.extend(username.into_iter().flat_map(listed_as));
        // One student's address may start like the login of another, who is listed with their own.
        let by_address = in_domain.into_iter().flat_map(listed_as);
        found.extend(by_address.filter(|&at| self.accounts[at].email.is_none()));
        found
    }

    fn perhaps(&self, person: &Vouched) -> BTreeSet<usize> {
        let said = [&person.email, &person.username, &person.student_id].into_iter().flatten();
        let likes =
            said.flat_map(|it| [it, local_part(it)]).map(|it| Key::Like(it.to_ascii_lowercase()));
        let keys = likes.chain(person.name.as_deref().and_then(name_key));
        keys.flat_map(|key| self.having(key)).collect()
    }

    /// The id and login of the account that this subject signs on to already.
    pub async fn known(
        &self,
        db: &mut PgConnection,
        subject: &str,
    ) -> Result<Option<(i64, String)>> {
        let query = sqlx::query_as(
            "SELECT id, login FROM identities JOIN users ON id = user_id
             WHERE issuer = $1 AND subject = $2 AND deleted_at IS NULL",
        );
        Ok(query.bind(&self.issuer).bind(subject).fetch_optional(db).await?)
    }

    /// The id and login of someone's account, or `None` if they now wait for staff.
    pub async fn admit(
        &mut self,
        db: &mut PgConnection,
        person: &Vouched,
    ) -> Result<Option<(i64, String)>> {
        // Again under the lock, since their first visit may come twice at once.
        loop {
            if let Some(account) = self.known(db, &person.subject).await? {
                return Ok(Some(account));
            }
            if !self.read(db).await? {
                break;
            }
        }
        let person = &tidy(person);
        let mut found = self.surely(person);
        // A platform's word is good for its own contests, so it opens no account with other rights.
        if let [at] = Vec::from_iter(found.iter().copied())[..]
            && !(self.is_platform() && self.accounts[at].has_rights)
        {
            let account = &mut self.accounts[at];
            account.is_taken = true;
            link(db, person, account.id).await?;
            return Ok(Some((account.id, account.login.clone())));
        }
        found.extend(self.perhaps(person));
        if found.is_empty() {
            return self.sign_up(db, person, false).await.map(Some);
        }
        let query = sqlx::query(
            "INSERT INTO waiting_sign_ons
                 (issuer, subject, email, email_verified, username, name, student_id, resembles)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (issuer, subject) DO UPDATE
             SET (email, email_verified, username, name, student_id, resembles) = ($3, $4, $5, $6, $7, $8)",
        )
        .bind(&person.issuer)
        .bind(&person.subject)
        .bind(&person.email)
        .bind(person.email_verified)
        .bind(&person.username)
        .bind(&person.name)
        .bind(&person.student_id);
        let resembles = Vec::from_iter(found.into_iter().map(|at| self.accounts[at].id));
        query.bind(resembles).execute(db).await?;
        Ok(None)
    }

    /// Makes their account. While sign-up is closed, it takes a platform's word or an admin's.
    pub(super) async fn sign_up(
        &mut self,
        db: &mut PgConnection,
        person: &Vouched,
        by_admin: bool,
    ) -> Result<(i64, String)> {
        self.read(db).await?;
        if !self.sign_up_open && !self.is_platform() && !by_admin {
            return Err(Error::SignUpClosed);
        }
        let wish = [&person.username, &person.email, &person.name].into_iter().flatten().next();
        let wish = wish.map_or(String::new(), |wish| wish.replace(' ', "."));
        let login = text::free_login(&wish, |login| self.logins.contains(login));
        let query = sqlx::query_scalar(
            "INSERT INTO users (login, real_name, student_id, email, self_made, public_login)
             VALUES ($1, $2, $3,
                     (SELECT $4::text WHERE NOT EXISTS (SELECT FROM users WHERE email = $4 AND deleted_at IS NULL)),
                     true, false)
             ON CONFLICT DO NOTHING RETURNING id",
        );
        let query = query.bind(&login).bind(&person.name).bind(&person.student_id);
        let id = query.bind(self.sure_address(person)).fetch_optional(&mut *db).await?;
        let id = id.ok_or_else(|| Error::LoginTaken(login.clone()))?;
        self.logins.insert(login.clone());
        link(db, person, id).await?;
        Ok((id, login))
    }
}

/// From now on, this person signs on to that account.
pub(super) async fn link(db: &mut PgConnection, person: &Vouched, user_id: i64) -> Result<()> {
    let query = sqlx::query(
        "WITH settled AS (DELETE FROM waiting_sign_ons WHERE (issuer, subject) = ($1, $2))
         INSERT INTO identities VALUES ($1, $2, $3, $4)
         ON CONFLICT (issuer, subject) DO UPDATE SET user_id = $3, claimed_email = $4",
    );
    let query = query.bind(&person.issuer).bind(&person.subject).bind(user_id);
    query.bind(&person.email).execute(db).await?;
    Ok(())
}
