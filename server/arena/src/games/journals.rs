//! Logs and fuel per turn: packed, shown to their owners, and dropped when there are too many.

use std::io;

use stallmanite_referee::Journal;

use super::MatchRow;
use crate::arena::blocking;
use crate::upkeep::{self, Lock};
use crate::{Arena, Caller, Error, Game, Result};

const FORMAT: u8 = 1;

/// Packs a game's journals, one for each occupied seat: the format's number, then compressed, a
/// line of JSON with the fuel left out, and each journal's count of turns and their fuel in LEB128.
/// Writing the fuel as JSON would take as long as a cheap game.
pub(crate) struct JournalPacker(zstd::bulk::Compressor<'static>);

impl JournalPacker {
    pub fn new() -> io::Result<Self> {
        zstd::bulk::Compressor::new(1).map(Self)
    }

    pub fn pack(&mut self, mut journals: Vec<Journal>) -> io::Result<Vec<u8>> {
        let fuel: Vec<_> = journals.iter_mut().map(|each| std::mem::take(&mut each.fuel)).collect();
        let mut plain = serde_json::to_vec(&journals)?;
        plain.push(b'\n');
        for turns in fuel {
            for mut number in std::iter::once(turns.len() as u64).chain(turns) {
                while number >= 0x80 {
                    plain.push(number as u8 | 0x80);
                    number >>= 7;
                }
                plain.push(number as u8);
            }
        }
        Ok([&[FORMAT], &*self.0.compress(&plain)?].concat())
    }
}

pub(crate) fn unpack(packed: &[u8]) -> io::Result<Vec<Journal>> {
    let damaged = || io::Error::other("a stored journal is damaged or from a newer release");
    let plain = zstd::decode_all(packed.strip_prefix(&[FORMAT]).ok_or_else(damaged)?)?;
    let (json, fuel) = plain.split_at(plain.iter().position(|&b| b == b'\n').ok_or_else(damaged)?);
    let mut numbers = fuel[1..]
        .split_inclusive(|&byte| byte < 0x80)
        .map(|bytes| bytes.iter().rev().fold(0, |high, &low| high << 7 | u64::from(low & 0x7f)));
    let mut journals: Vec<Journal> = serde_json::from_slice(json)?;
    for journal in &mut journals {
        let turns = numbers.next().ok_or_else(damaged)?;
        journal.fuel = numbers.by_ref().take(turns as usize).collect();
    }
    Ok(journals)
}

impl Arena {
    /// One seat's logs, marks and fuel per turn. For that bot's team and staff.
    pub async fn journal(&self, caller: &Caller, game_id: i64, seat: &str) -> Result<Journal> {
        let (game, contest_id) = self.game_and_contest(caller, game_id).await?;
        let seat = game.seats.iter().find(|each| each.seat.eq_ignore_ascii_case(seat));
        let seat = seat.ok_or(Error::NotFound("seat"))?;
        caller.require_signed_in()?;
        if !seat.logs_readable {
            return Err(Error::OwnerOnly);
        }
        let mut journals = self.readable(&game, contest_id).await?.into_iter();
        Ok(journals.find(|(name, _)| *name == seat.seat).ok_or(Error::NotFound("seat"))?.1)
    }

    /// The journals of a game that the caller may read, each with its seat's name.
    pub async fn journals(&self, caller: &Caller, game_id: i64) -> Result<Vec<(String, Journal)>> {
        let (game, contest_id) = self.game_and_contest(caller, game_id).await?;
        self.readable(&game, contest_id).await
    }

    async fn game_and_contest(&self, caller: &Caller, game_id: i64) -> Result<(Game, i64)> {
        let mut db = self.connection().await?;
        let (row, contest) = MatchRow::of_game(&mut db, caller, game_id).await?;
        Ok((super::read_one(&mut db, &contest, &row, game_id).await?, row.contest_id))
    }

    async fn readable(&self, game: &Game, contest_id: i64) -> Result<Vec<(String, Journal)>> {
        if !game.seats.iter().any(|seat| seat.logs_readable) {
            return Ok(Vec::new());
        }
        let packed: Vec<u8> =
            sqlx::query_scalar("SELECT seats FROM journals WHERE contest_id = $1 AND game_id = $2")
                .bind(contest_id)
                .bind(game.id)
                .fetch_optional(&mut *self.connection().await?)
                .await?
                .ok_or(Error::LogsDropped)?;
        let journals = blocking(move || unpack(&packed)).await?.map_err(Error::internal)?;
        let seats = game.seats.iter().zip(journals).filter(|(seat, _)| seat.logs_readable);
        Ok(seats.map(|(seat, journal)| (seat.seat.clone(), journal)).collect())
    }

    /// Drops the oldest journals of each contest that is past its cap.
    pub(crate) async fn trim_journals(&self) -> Result<()> {
        let over = sqlx::query_scalar(
            "SELECT id FROM contests JOIN contest_counters ON contest_id = id
             WHERE log_bytes > log_cap_mib::bigint << 20",
        );
        let over = over.fetch_all(&mut *self.connection().await?).await?;
        upkeep::each(over, |contest_id: i64| async move {
            let mut tx = self.begin().await?;
            if !Lock::Journals.try_take(&mut tx, contest_id).await? {
                return Ok(());
            }
            let trim = sqlx::query(
                "WITH oldest AS (
                     SELECT game_id,
                            sum(length(seats)) OVER (ORDER BY game_id) - length(seats) AS before
                     FROM journals WHERE contest_id = $1 ORDER BY game_id LIMIT 20000),
                 excess AS (
                     SELECT log_bytes - (log_cap_mib::bigint << 20) AS bytes
                     FROM contests JOIN contest_counters ON contest_id = id WHERE id = $1),
                 dropped AS (
                     DELETE FROM journals WHERE contest_id = $1 AND game_id <=
                         (SELECT max(game_id) FROM oldest, excess WHERE before < bytes)
                     RETURNING length(seats) AS bytes)
                 UPDATE contest_counters
                 SET log_bytes = log_bytes - (SELECT coalesce(sum(bytes), 0) FROM dropped)
                 WHERE contest_id = $1",
            );
            trim.bind(contest_id).execute(&mut *tx).await?;
            Ok(tx.commit().await?)
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use stallmanite_referee::TurnLog;

    use super::*;

    #[test]
    fn journals_come_back_as_they_were() {
        let noisy = Journal {
            budget: 5,
            fuel: vec![0, 10, 127, 128, 16_384, u64::MAX],
            logs: vec![TurnLog { turn: 1, text: "a\0\nb".into(), marks: vec![] }],
            tiebreak: Some(Box::new(Journal { fuel: vec![7], ..Journal::default() })),
            ..Journal::default()
        };
        let journals = vec![noisy.clone(), Journal::default(), noisy];
        let packed = JournalPacker::new().unwrap().pack(journals.clone()).unwrap();
        assert_eq!(unpack(&packed).unwrap(), journals);
        assert!(unpack(&packed[..packed.len() - 1]).is_err());
    }
}
