//! Logs and fuel per turn: packed, shown to their owners, and dropped when there are too many.

use std::fmt;
use std::io::{self, Read};

use serde::Deserializer;
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use stallmanite_ground::connections::release_after;
use stallmanite_ground::jobs::each;
use stallmanite_ground::locks::Lock;
use stallmanite_people::caller::Caller;
use stallmanite_referee::Journal;
use stallmanite_types::{Error, Game, Result, Seat};

use super::MatchRow;
use crate::Matches;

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

/// The journals at the places that are `wanted`. The others are passed over as they are read.
fn unpack(packed: &[u8], wanted: &[bool]) -> io::Result<Vec<Journal>> {
    let damaged = || io::Error::other("a stored journal is damaged or from a newer release");
    let frame = packed.strip_prefix(&[FORMAT]).ok_or_else(damaged)?;
    let mut plain = io::BufReader::new(zstd::Decoder::with_buffer(frame)?);
    let mut json = serde_json::Deserializer::from_reader(&mut plain);
    let mut journals = json.deserialize_seq(Wanted(wanted))?;
    let mut rest = Vec::new();
    plain.read_to_end(&mut rest)?;
    let mut numbers = (rest.strip_prefix(b"\n").ok_or_else(damaged)?)
        .split_inclusive(|&byte| byte < 0x80)
        .map(|bytes| bytes.iter().rev().fold(0, |high, &low| high << 7 | u64::from(low & 0x7f)));
    for journal in &mut journals {
        let turns = numbers.next().ok_or_else(damaged)?;
        let fuel = numbers.by_ref().take(turns as usize).collect();
        if let Some(journal) = journal {
            journal.fuel = fuel;
        }
    }
    Ok(journals.into_iter().flatten().collect())
}

struct Wanted<'a>(&'a [bool]);

impl<'de> Visitor<'de> for Wanted<'_> {
    type Value = Vec<Option<Journal>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} journals", self.0.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let next = |&wanted: &bool| match wanted {
            true => list.next_element(),
            false => list.next_element::<IgnoredAny>().map(|_| None),
        };
        self.0.iter().map(next).collect()
    }
}

impl Matches {
    /// One seat's logs, marks and fuel per turn. For that bot's team and staff.
    pub async fn journal(&self, caller: &Caller, game_id: i64, seat: &str) -> Result<Journal> {
        let (game, contest_id) = self.game_and_contest(caller, game_id).await?;
        let seat = game.seats.iter().find(|each| each.seat.eq_ignore_ascii_case(seat));
        let seat = seat.ok_or(Error::NotFound("seat"))?;
        caller.require_signed_in()?;
        if !seat.logs_readable {
            return Err(Error::OwnerOnly);
        }
        let mut journals = self.read_journals(&game, contest_id, |it| it.seat == seat.seat).await?;
        Ok(journals.pop().ok_or(Error::NotFound("seat"))?.1)
    }

    /// The journals of a game that the caller may read, each with its seat's name.
    pub async fn journals(&self, caller: &Caller, game_id: i64) -> Result<Vec<(String, Journal)>> {
        let (game, contest_id) = self.game_and_contest(caller, game_id).await?;
        self.read_journals(&game, contest_id, |seat| seat.logs_readable).await
    }

    async fn game_and_contest(&self, caller: &Caller, game_id: i64) -> Result<(Game, i64)> {
        let mut db = self.db.connection().await?;
        let (row, contest) = MatchRow::of_game(&mut db, caller, game_id).await?;
        Ok((super::read_one(&mut db, &contest, &row, game_id).await?, row.contest_id))
    }

    async fn read_journals(
        &self,
        game: &Game,
        contest_id: i64,
        wanted: impl Fn(&Seat) -> bool,
    ) -> Result<Vec<(String, Journal)>> {
        let places: Vec<bool> = game.seats.iter().map(&wanted).collect();
        if !places.contains(&true) {
            return Ok(Vec::new());
        }
        let mut db = self.db.connection().await?;
        let packed: Vec<u8> =
            sqlx::query_scalar("SELECT seats FROM journals WHERE contest_id = $1 AND game_id = $2")
                .bind(contest_id)
                .bind(game.id)
                .fetch_optional(&mut *db)
                .await?
                .ok_or(Error::LogsDropped)?;
        release_after(db, packed.len());
        let journals = self.unpack_journals(packed, places).await?;
        let seats = game.seats.iter().filter(|seat| wanted(seat));
        Ok(seats.map(|seat| seat.seat.clone()).zip(journals).collect())
    }

    /// `wanted` has a place for each journal that was packed.
    pub(crate) async fn unpack_journals(
        &self,
        packed: Vec<u8>,
        wanted: Vec<bool>,
    ) -> Result<Vec<Journal>> {
        self.unpacking.run(move || unpack(&packed, &wanted)).await?.map_err(Error::internal)
    }

    /// Drops the oldest journals of each contest that is past its cap.
    pub async fn trim_journals(&self) -> Result<()> {
        let over = sqlx::query_scalar(
            "SELECT id FROM contests JOIN contest_counters ON contest_id = id
             WHERE log_bytes > log_cap_mib::bigint << 20",
        );
        let over = over.fetch_all(&mut *self.db.connection().await?).await?;
        each(over, |contest_id: i64| async move {
            let mut tx = self.db.begin().await?;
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
        assert_eq!(unpack(&packed, &[true; 3]).unwrap(), journals);
        assert_eq!(unpack(&packed, &[false, false, true]).unwrap(), journals[2..]);
        assert!(unpack(&packed[..packed.len() - 1], &[true; 3]).is_err());
    }
}
