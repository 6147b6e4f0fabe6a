//! What a new database starts with.

use stallmanite_ground::chance;
use stallmanite_people::caller::ADMIN_ID;
use stallmanite_people::packages;
use stallmanite_referee::Registry;
use stallmanite_types::{Credentials, Error, NewContest, Result};

use super::edit;
use crate::Competitions;

impl Competitions {
    /// The first time, gives `admin` a password, returns it, and with `demo` opens a contest of
    /// house bots for each game. Later calls, from any server, only store the examples that a
    /// release has mended.
    pub async fn first_start(&self, demo: bool) -> Result<Option<Credentials>> {
        let password = chance::password()?;
        let hash = self.people.hash_password(&password).await?;
        let mut tx = self.db.begin().await?;
        packages::renew_examples(&mut tx).await?;
        let query = "UPDATE users SET password_hash = $2 WHERE id = $1 AND password_hash IS NULL";
        if sqlx::query(query).bind(ADMIN_ID).bind(hash).execute(&mut *tx).await?.rows_affected()
            == 0
        {
            tx.commit().await?;
            return Ok(None);
        }
        // Contests are listed newest first.
        for game in
            Registry::built_in().games().iter().rev().filter(|_| demo).map(|game| game.name())
        {
            let name = game[..1].to_uppercase() + &game[1..];
            let new =
                NewContest { slug: game.into(), name, game: game.into(), ..Default::default() };
            match edit::create(&mut tx, new).await {
                Ok(()) | Err(Error::SlugTaken(_)) => {}
                Err(error) => return Err(error),
            }
        }
        tx.commit().await?;
        Ok(Some(Credentials { login: "admin".into(), password }))
    }
}
