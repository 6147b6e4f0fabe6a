//! Accounts for a whole class at once.

use futures_util::future::try_join_all;
use stallmanite_cause::cause;

use super::class_list;
use crate::{Arena, Caller, Error, ImportedUser, Result, chance};

impl Arena {
    /// Makes an account for each row of a CSV class list (login, real name), or none at all.
    /// The first passwords are shown this once. For admins.
    pub async fn import_users(&self, caller: &Caller, csv: &[u8]) -> Result<Vec<ImportedUser>> {
        caller.require_admin()?;
        let pupils = class_list::parse(csv)?;
        let logins: Vec<&str> = pupils.iter().map(|pupil| pupil.login.as_str()).collect();
        let taken: Vec<String> = sqlx::query_scalar(
            "SELECT login FROM users WHERE login = ANY($1) AND deleted_at IS NULL",
        )
        .bind(&logins)
        .fetch_all(&mut *self.connection().await?)
        .await?;
        if let Some(pupil) = pupils.iter().find(|pupil| taken.contains(&pupil.login)) {
            let problem =
                cause!("row-taken", "the login \"{login}\" is taken", login = pupil.login.as_str());
            return Err(class_list::bad_row(pupil.row, problem));
        }

        let passwords = pupils.iter().map(|_| chance::password()).collect::<Result<Vec<_>>>()?;
        let mut hashes = Vec::new();
        // A few at a time, so that someone signing in does not wait for the whole class.
        for few in passwords.chunks(8) {
            hashes.extend(try_join_all(few.iter().map(|each| self.hash_password(each))).await?);
        }
        let mut tx = self.begin().await?;
        let inserted = sqlx::query(
            "INSERT INTO users (login, real_name, password_hash)
             SELECT * FROM unnest($1::text[], $2::text[], $3::text[]) ON CONFLICT DO NOTHING",
        )
        .bind(&logins)
        .bind(pupils.iter().map(|pupil| pupil.real_name.as_deref()).collect::<Vec<_>>())
        .bind(hashes)
        .execute(&mut *tx)
        .await?;
        if inserted.rows_affected() != pupils.len() as u64 {
            let message = cause!(
                "taken-meanwhile",
                "one of these logins was taken during the import: no account was made"
            );
            return Err(Error::Conflict(message));
        }
        tx.commit().await?;
        let imported = |(pupil, password): (class_list::Pupil, _)| ImportedUser {
            login: pupil.login,
            real_name: pupil.real_name,
            password,
        };
        Ok(pupils.into_iter().zip(passwords).map(imported).collect())
    }
}
