//! Accounts for a whole class at once.

use std::collections::{HashMap, HashSet};

use futures_util::future::try_join_all;
use sqlx::PgConnection;
use stallmanite_cause::cause;

use super::class_list::{ClassList, Pupil, bad_row, repeated};
use crate::access::Access;
use crate::arena::blocking;
use crate::caller::HOUSE_ID;
use crate::{
    Arena, Caller, ClassImport, ColumnRole, Error, ImportOptions, ImportedUser,
    MAX_CLASS_LIST_BYTES, Result, chance, course, text,
};

impl Arena {
    /// Makes an account for each row of a class list in CSV or .xlsx, or none at all. The first
    /// passwords are shown this once. For admins.
    pub async fn import_class(
        &self,
        caller: &Caller,
        file: &[u8],
        options: &ImportOptions,
    ) -> Result<ClassImport> {
        caller.require_admin()?;
        if file.len() > MAX_CLASS_LIST_BYTES {
            return Err(Error::TooLarge { field: "file", limit: MAX_CLASS_LIST_BYTES });
        }
        let contest = match &options.contest {
            Some(slug) => {
                Some(Access::for_ruling(&mut *self.connection().await?, caller, slug).await?)
            }
            None => None,
        };
        let (file, asked) = (file.to_vec(), options.clone());
        let mut list = blocking(move || ClassList::read(&file, &asked)).await??;
        // A platform's groups may be lab sessions, so they are teams only where there can be any.
        if options.team.is_none() && contest.as_ref().is_none_or(|it| it.team_size == 1) {
            list.ignore(ColumnRole::Team);
        }
        let accounts = match list.pupils() {
            Ok(pupils) => self.admit(&pupils, contest.as_ref(), options).await,
            Err(refusal) => Err(refusal),
        };
        Ok(ClassImport { header: list.has_header(), columns: list.columns(), accounts })
    }

    async fn admit(
        &self,
        pupils: &[Pupil],
        contest: Option<&Access>,
        options: &ImportOptions,
    ) -> Result<Vec<ImportedUser>> {
        // A rehearsal finds every refusal before a thousand passwords are hashed.
        let mut tx = self.begin().await?;
        let sign_on = self.sign_on_policy().provider.is_some();
        let mut accounts = plan(&mut tx, pupils, contest.is_some(), sign_on).await?;
        store(&mut tx, pupils, &accounts, &[], contest).await?;
        tx.rollback().await?;
        if options.dry_run == Some(true) {
            return Ok(accounts);
        }

        for account in accounts.iter_mut().filter(|account| !account.existing) {
            account.password =
                self.sign_on_policy().passwords.then(chance::password).transpose()?;
        }
        let mut hashes = Vec::new();
        // A few at a time, so that someone signing in does not wait for the whole class.
        for few in accounts.chunks(8) {
            let hashed = few.iter().map(|account| async {
                match &account.password {
                    Some(password) => self.hash_password(password).await.map(Some),
                    None => Ok(None),
                }
            });
            hashes.extend(try_join_all(hashed).await?);
        }
        let mut tx = self.begin().await?;
        store(&mut tx, pupils, &accounts, &hashes, contest).await?;
        tx.commit().await?;
        Ok(accounts)
    }
}

/// Gives each pupil a login: the list's, that of the account they have, or one from their address.
async fn plan(
    db: &mut PgConnection,
    pupils: &[Pupil],
    may_exist: bool,
    sign_on: bool,
) -> Result<Vec<ImportedUser>> {
    let known =
        sqlx::query_as("SELECT login, email FROM users WHERE deleted_at IS NULL AND id <> $1");
    let known: Vec<(String, Option<String>)> = known.bind(HOUSE_ID).fetch_all(db).await?;
    let email_of: HashMap<_, _> = known.iter().map(|(login, email)| (login, email)).collect();
    let login_of: HashMap<_, _> =
        known.iter().filter_map(|(login, email)| Some((email.as_ref()?, login))).collect();
    let listed = pupils.iter().filter_map(|pupil| pupil.login.clone());
    let mut taken: HashSet<_> =
        known.iter().map(|(login, _)| login.clone()).chain(listed).collect();
    let mut rows = HashMap::new();
    let account = |pupil: &Pupil| {
        let by_email = pupil.email.as_ref().and_then(|email| login_of.get(email).copied());
        let by_login = pupil.login.as_ref().filter(|login| email_of.contains_key(login));
        let login = match (by_email, by_login) {
            (Some(login), _) if may_exist => login.clone(),
            // With another address, it is someone else's.
            (_, Some(login))
                if may_exist && (pupil.email.is_none() || email_of[login].is_none()) =>
            {
                login.clone()
            }
            (_, Some(login)) => {
                let login = login.as_str();
                let problem = cause!("row-taken", "the login \"{login}\" is taken", login);
                return Err(bad_row(pupil.row, problem));
            }
            (Some(login), _) => return Err(bad_row(pupil.row, super::users::email_taken(login))),
            (None, None) => pupil.login.clone().unwrap_or_else(|| {
                let address = pupil.email.as_deref().unwrap_or_default();
                text::free_login(address, |login| taken.contains(login))
            }),
        };
        if let Some(first) = rows.insert(login.clone(), pupil.row) {
            return Err(bad_row(pupil.row, repeated(&login, first)));
        }
        taken.insert(login.clone());
        let email = match email_of.get(&login) {
            // Someone may have signed up under a classmate's login, and sign-on would then lead
            // the classmate into an account whose password that someone knows.
            Some(own) if own.is_some() || sign_on => Option::clone(own),
            _ => pupil.email.clone(),
        };
        Ok(ImportedUser {
            existing: email_of.contains_key(&login),
            login,
            real_name: pupil.real_name.clone(),
            password: None,
            email,
            student_id: pupil.student_id.clone(),
            team: pupil.team.clone(),
        })
    };
    pupils.iter().map(account).collect()
}

/// An account that exists keeps what it has, and gains what it lacks.
async fn store(
    db: &mut PgConnection,
    pupils: &[Pupil],
    accounts: &[ImportedUser],
    hashes: &[Option<String>],
    contest: Option<&Access>,
) -> Result<()> {
    if let Some(contest) = contest {
        course::lock_teams(db, contest).await?;
    }
    for (at, account) in accounts.iter().enumerate() {
        let query = match account.existing {
            true => sqlx::query_scalar(
                "UPDATE users SET real_name = coalesce(real_name, $2),
                                  student_id = coalesce(student_id, $3), email = coalesce(email, $4)
                 WHERE login = $1 AND deleted_at IS NULL RETURNING id",
            ),
            false => sqlx::query_scalar(
                "INSERT INTO users (login, real_name, student_id, email, password_hash)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING id",
            ),
        };
        let mut query = query
            .bind(&account.login)
            .bind(&account.real_name)
            .bind(&account.student_id)
            .bind(&account.email);
        if !account.existing {
            query = query.bind(hashes.get(at).and_then(Option::as_deref));
        }
        let id: i64 = query.fetch_optional(&mut *db).await?.ok_or_else(|| {
            Error::Conflict(cause!(
                "taken-meanwhile",
                "one of these logins was taken during the import: no account was made"
            ))
        })?;
        if let Some(contest) = contest {
            contest.add_member(db, id).await?;
            if account.team.is_some() {
                course::place(db, contest, id, account.team.as_deref()).await?;
            }
        }
    }
    let Some(contest) = contest else { return Ok(()) };
    if let Err((team, full)) = course::require_room(db, contest.id, contest.team_size).await? {
        let in_it =
            |pupil: &&Pupil| pupil.team.as_deref().map(text::fold) == Some(text::fold(&team));
        return Err(bad_row(pupils.iter().rfind(in_it).map_or(0, |pupil| pupil.row), full));
    }
    course::enrol(db, contest, accounts.len()).await
}
