//! Accounts for a whole class at once.

use std::collections::{HashMap, HashSet};

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::threads::blocking;
use stallmanite_ground::{chance, text};
use stallmanite_people::access::Access;
use stallmanite_people::accounts::hash_first_password;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_people::rulings::rule;
use stallmanite_types::{
    ClassImport, ColumnRole, Error, ImportOptions, ImportedUser, MAX_CLASS_LIST_BYTES, Result,
};

use crate::class_list::{ClassList, Pupil, bad_row, repeated};
use crate::{Entries, entries};

impl Entries {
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
                Some(Access::for_ruling(&mut *self.db.connection().await?, caller, slug).await?)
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
        let mut tx = self.db.begin().await?;
        let mut accounts = plan(&mut tx, pupils, contest.is_some()).await?;
        let dry_run = options.dry_run == Some(true);
        if !dry_run {
            require_confirmed(pupils, &accounts, options.confirm.as_deref().unwrap_or_default())?;
        }
        if !dry_run && self.people.sign_on_policy().passwords {
            for account in accounts.iter_mut().filter(|account| !account.existing) {
                account.password = Some(chance::password()?);
            }
        }
        let passwords: Vec<_> = accounts.iter().map(|account| account.password.clone()).collect();
        let hash_all = move || {
            passwords.iter().map(|it| it.as_deref().map(hash_first_password).transpose()).collect()
        };
        let hashes: Result<Vec<_>> = blocking(hash_all).await?;
        let ids = store(&mut tx, pupils, &accounts, hashes?).await?;
        if let Some(contest) = contest {
            let class = Class { contest, pupils, ids: &ids };
            class.enrol(&mut tx, &mut accounts, options.move_teams == Some(true)).await?;
        }
        if !dry_run {
            tx.commit().await?;
        }
        Ok(accounts)
    }
}

/// Anyone can sign up under a student's login before the list comes, and would be given their place.
fn require_confirmed(pupils: &[Pupil], accounts: &[ImportedUser], confirm: &str) -> Result<()> {
    let confirmed: HashSet<_> = confirm.split(',').filter_map(text::login_key).collect();
    let doubtful =
        |account: &ImportedUser| account.self_made && !confirmed.contains(&account.login);
    let Some(at) = accounts.iter().position(doubtful) else { return Ok(()) };
    let problem = cause!(
        "row-self-made",
        "someone made the account \"{login}\" for themselves: confirm that it is this student's, \
         delete it, or give the student another login",
        login = accounts[at].login.as_str()
    );
    Err(bad_row(pupils[at].row, problem))
}

#[derive(sqlx::FromRow)]
struct Known {
    login: String,
    email: Option<String>,
    /// What a provider or a platform gave as its address, without vouching for it.
    claimed: Option<String>,
    self_made: bool,
    has_password: bool,
}

/// Gives each pupil a login: the list's, that of the account they have, or one from their address.
async fn plan(
    db: &mut PgConnection,
    pupils: &[Pupil],
    may_exist: bool,
) -> Result<Vec<ImportedUser>> {
    let known = sqlx::query_as(
        "SELECT login, email, self_made, password_hash IS NOT NULL AS has_password,
                (SELECT min(claimed_email) FROM identities WHERE user_id = id AND email IS NULL) AS claimed
         FROM users WHERE deleted_at IS NULL AND id <> $1",
    );
    let known: Vec<Known> = known.bind(HOUSE_ID).fetch_all(db).await?;
    let with_login: HashMap<_, _> = known.iter().map(|it| (&it.login, it)).collect();
    let claimed = known
        .iter()
        .filter_map(|it| Some((it.claimed.as_ref().filter(|_| it.self_made)?, &it.login)));
    let held = known.iter().filter_map(|it| Some((it.email.as_ref()?, &it.login)));
    let login_of: HashMap<_, _> = claimed.chain(held).collect();
    let listed = pupils.iter().filter_map(|pupil| pupil.login.clone());
    let mut taken: HashSet<_> = known.iter().map(|it| it.login.clone()).chain(listed).collect();
    let mut rows = HashMap::new();
    let account = |pupil: &Pupil| {
        let by_email = pupil.email.as_ref().and_then(|email| login_of.get(email).copied());
        let by_login = pupil.login.as_ref().filter(|login| with_login.contains_key(login));
        let login = match (by_email, by_login) {
            (Some(login), _) if may_exist => login.clone(),
            // With another address, it is someone else's.
            (_, Some(login))
                if may_exist && (pupil.email.is_none() || with_login[login].email.is_none()) =>
            {
                login.clone()
            }
            (_, Some(login)) => {
                let login = login.as_str();
                let problem = cause!("row-taken", "the login \"{login}\" is taken", login);
                return Err(bad_row(pupil.row, problem));
            }
            (Some(login), _) => {
                return Err(bad_row(pupil.row, stallmanite_people::accounts::email_taken(login)));
            }
            (None, None) => pupil.login.clone().unwrap_or_else(|| {
                let address = pupil.email.as_deref().unwrap_or_default();
                text::free_login(address, |login| taken.contains(login))
            }),
        };
        if let Some(first) = rows.insert(login.clone(), pupil.row) {
            return Err(bad_row(pupil.row, repeated(&login, first)));
        }
        taken.insert(login.clone());
        let existing = with_login.get(&login);
        // Without a password, only the provider that verified its address lets anyone in.
        let is_verified = |it: &Known| by_email.is_some() && it.email.is_some() && !it.has_password;
        let email = existing.and_then(|it| it.email.clone()).or(pupil.email.clone());
        Ok(ImportedUser {
            existing: existing.is_some(),
            self_made: existing.is_some_and(|it| it.self_made && !is_verified(it)),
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

/// Gives the accounts' ids. One that exists keeps what it has, and gains what it lacks.
async fn store(
    db: &mut PgConnection,
    pupils: &[Pupil],
    accounts: &[ImportedUser],
    hashes: Vec<Option<String>>,
) -> Result<Vec<i64>> {
    let column =
        |cell: fn(&ImportedUser) -> Option<&str>| Vec::from_iter(accounts.iter().map(cell));
    let ids: Vec<i64> = sqlx::query_scalar(
        "WITH list AS (SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[],
                                            $6::boolean[], $7::text[], $8::text[], $9::text[]) WITH ORDINALITY
                       AS list (login, real_name, student_id, email, hash, existing, platform_login,
                                canvas_id, section, place)),
              old AS (UPDATE users u SET real_name = coalesce(u.real_name, l.real_name),
                          student_id = coalesce(u.student_id, l.student_id),
                          email = coalesce(u.email, l.email), self_made = false,
                          platform_login = coalesce(l.platform_login, u.platform_login),
                          canvas_id = coalesce(l.canvas_id, u.canvas_id),
                          section = coalesce(l.section, u.section)
                      FROM list l WHERE existing AND u.login = l.login AND deleted_at IS NULL
                      RETURNING u.id, u.login),
              new AS (INSERT INTO users (login, real_name, student_id, email, password_hash, password_seen,
                                         public_login, platform_login, canvas_id, section)
                      SELECT login, real_name, student_id, email, hash, hash IS NOT NULL,
                             false, platform_login, canvas_id, section FROM list
                      WHERE NOT existing ORDER BY place ON CONFLICT DO NOTHING RETURNING id, login)
         SELECT id FROM list JOIN (TABLE old UNION ALL TABLE new) stored USING (login) ORDER BY place",
    )
    .bind(column(|it| Some(&it.login)))
    .bind(column(|it| it.real_name.as_deref()))
    .bind(column(|it| it.student_id.as_deref()))
    .bind(column(|it| it.email.as_deref()))
    .bind(hashes)
    .bind(Vec::from_iter(accounts.iter().map(|it| it.existing)))
    .bind(Vec::from_iter(pupils.iter().map(|it| it.platform_login.as_deref())))
    .bind(Vec::from_iter(pupils.iter().map(|it| it.canvas_id.as_deref())))
    .bind(Vec::from_iter(pupils.iter().map(|it| it.section.as_deref())))
    .fetch_all(db)
    .await?;
    if ids.len() < accounts.len() {
        return Err(Error::Conflict(cause!(
            "taken-meanwhile",
            "one of these logins was taken during the import: no account was made"
        )));
    }
    Ok(ids)
}

/// A list's rows with their accounts, on their way into a contest.
struct Class<'a> {
    contest: &'a Access,
    pupils: &'a [Pupil],
    ids: &'a [i64],
}

impl Class<'_> {
    /// Puts the newcomers in their teams, and with `move_teams` the others too.
    async fn enrol(
        &self,
        db: &mut PgConnection,
        accounts: &mut [ImportedUser],
        move_teams: bool,
    ) -> Result<()> {
        let Self { contest, pupils, ids } = *self;
        entries::lock_teams(db, contest).await?;
        self.take_back_places(db).await?;
        let before: Vec<(bool, bool, Option<String>)> = sqlx::query_as(
            "SELECT m.user_id IS NOT NULL, u.admin OR m.staff IS TRUE, e.name
             FROM unnest($2::bigint[]) WITH ORDINALITY list (id, place) JOIN users u USING (id)
             LEFT JOIN members m ON (m.contest_id, m.user_id) = ($1, u.id)
             LEFT JOIN authors a ON (a.contest_id, a.user_id) = ($1, u.id)
             LEFT JOIN entries e ON e.id = a.entry_id ORDER BY place",
        )
        .bind(contest.id)
        .bind(ids)
        .fetch_all(&mut *db)
        .await?;
        for (at, (member, staff, team)) in before.into_iter().enumerate() {
            contest.enrol(db, ids[at]).await?;
            let Some(listed) =
                pupils[at].team.as_ref().filter(|_| !staff && (move_teams || !member))
            else {
                accounts[at].team = team;
                continue;
            };
            entries::place(db, contest, ids[at], listed).await.map_err(|error| match error {
                Error::Conflict(cause) => bad_row(pupils[at].row, cause),
                Error::Disqualified(name) => {
                    let (name, problem) =
                        (text::quoted(&name), cause!("disqualified", "is disqualified"));
                    bad_row(pupils[at].row, cause!("named-bot", "{name} {problem}", name, problem))
                }
                error => error,
            })?;
        }
        if let Err((team, full)) = entries::require_room(db, contest.id, contest.team_size).await? {
            let in_it =
                |pupil: &&Pupil| pupil.team.as_deref().map(text::fold) == Some(text::fold(&team));
            return Err(bad_row(pupils.iter().rfind(in_it).map_or(0, |pupil| pupil.row), full));
        }
        rule(db, contest, "enrolment", "", &ids.len().to_string()).await?;
        entries::people_changed(db, contest).await
    }

    /// A student whose listed account was deleted gets its place, and so keeps one row in the marks.
    async fn take_back_places(&self, db: &mut PgConnection) -> Result<()> {
        let query = sqlx::query(
            "WITH twins AS (
                 SELECT DISTINCT ON (new.id) old.id AS old_id, new.id AS new_id
                 FROM members m JOIN users old ON old.id = m.user_id
                 JOIN users new ON new.id = ANY($2) AND coalesce(
                     new.email = old.email, new.student_id = old.student_id,
                     new.login = split_part(old.login, '~', 1))
                 WHERE m.contest_id = $1 AND NOT staff AND old.deleted_at IS NOT NULL
                   AND NOT old.self_made AND new.created_at = now()
                 ORDER BY new.id, old.id DESC),
             entered AS (UPDATE authors SET user_id = new_id FROM twins
                         WHERE contest_id = $1 AND user_id = old_id),
             shown AS (UPDATE bots SET owner_id = new_id FROM twins
                       WHERE contest_id = $1 AND owner_id = old_id)
             UPDATE members SET user_id = new_id FROM twins WHERE contest_id = $1 AND user_id = old_id",
        );
        query.bind(self.contest.id).bind(self.ids).execute(db).await?;
        Ok(())
    }
}
