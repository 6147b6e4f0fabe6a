//! Many games of one learner, stepped together on threads.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use stallmanite_referee::{MAX_SEED, Stepper, Stream};

use crate::encoding::{Encoding, arrays, numbers_in};
use crate::game::{Player, Rules, Table, read_seed};
use crate::playing::to_move;
use crate::{IllegalAction, failed, refused};

type Arrays<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>);

type Outputs<'a> = (&'a mut [f32], &'a mut [u8]);

/// One thread's share of the games. A package's encoder serves one thread at a time.
struct Share {
    encoding: Encoding,
    episodes: Vec<Episode>,
}

struct Episode {
    game: Stepper,
    answer: Vec<u8>,
    score: i64,
    reward: i64,
    /// Its end has been reported, so the next step starts another.
    is_over: bool,
}

#[pyclass(module = "stallmanite._native")]
pub struct Batch {
    table: Table,
    seat: usize,
    count: usize,
    shares: Mutex<Vec<Share>>,
    threads: ThreadPool,
}

impl Episode {
    fn start(table: &Table, seed: u64) -> PyResult<Episode> {
        let game = table.start(seed).map_err(failed)?;
        let mut episode = Episode { game, answer: Vec::new(), score: 0, reward: 0, is_over: false };
        episode.advance()?;
        Ok(episode)
    }

    fn advance(&mut self) -> PyResult<()> {
        while to_move(&self.game, false).is_some_and(|seats| seats.count() == 0) {
            self.game.step(&[]).map_err(failed)?;
        }
        Ok(())
    }

    fn goes_on(&self) -> bool {
        to_move(&self.game, false).is_some()
    }

    /// It returns why the rules refused the action, if they did.
    fn step(&mut self, table: &Table, seat: usize) -> PyResult<Option<String>> {
        if self.is_over {
            let seed = Stream::new(self.game.fixture().seed, "next").draw() & MAX_SEED;
            *self = Episode::start(table, seed)?;
            return Ok(None);
        }
        let mut objection = None;
        if self.goes_on() {
            let mut answers = [None; 8];
            answers[seat] = Some(Ok(&self.answer[..]));
            self.game.step(&answers).map_err(failed)?;
            objection = self.game.objection(seat);
            self.advance()?;
        }
        let score = self.game.score(seat);
        (self.reward, self.score, self.is_over) = (score - self.score, score, !self.goes_on());
        Ok(objection)
    }
}

impl Batch {
    fn shares(&mut self) -> &mut Vec<Share> {
        self.shares.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has each thread do `work` on each of its games, given its number, and then observe it.
    fn on_threads<'py>(
        &mut self,
        py: Python<'py>,
        work: impl Fn(&Table, &mut Vec<Episode>, usize, usize) -> PyResult<()> + Sync,
    ) -> PyResult<Arrays<'py>> {
        let Batch { table, seat, count, shares, threads } = self;
        let shares = shares.get_mut().unwrap_or_else(PoisonError::into_inner);
        let ((width, choices), each) = (shares[0].encoding.lengths(), count.div_ceil(shares.len()));
        let (table, seat) = (&*table, *seat);
        let serve = |(index, (share, (numbers, masks))): (usize, (&mut Share, Outputs))| {
            let outputs = numbers.chunks_mut(width).zip(masks.chunks_mut(choices));
            outputs.enumerate().try_for_each(|(at, (numbers, mask))| {
                work(table, &mut share.episodes, at, index * each + at)?;
                let episode = &mut share.episodes[at];
                let acts = episode.goes_on();
                share.encoding.fill(&mut episode.game, seat, acts, numbers, mask)
            })
        };
        arrays(py, (*count * width, *count * choices), |numbers, masks| {
            let outputs =
                numbers.par_chunks_mut(each * width).zip(masks.par_chunks_mut(each * choices));
            py.detach(|| {
                threads
                    .install(|| shares.par_iter_mut().zip(outputs).enumerate().try_for_each(serve))
            })
        })
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        rules: &Rules,
        players: Vec<Option<Player>>,
        seat: usize,
        count: usize,
        threads: usize,
    ) -> PyResult<Batch> {
        let share = |_| {
            let encoding =
                Encoding::new(&rules.0)?.ok_or_else(|| refused("the game has no encode"))?;
            Ok(Share { encoding, episodes: Vec::new() })
        };
        let shares = Mutex::new((0..threads).map(share).collect::<PyResult<_>>()?);
        let threads = ThreadPoolBuilder::new().num_threads(threads).build().map_err(failed)?;
        Ok(Batch { table: Table::new(&rules.0, players, false), seat, count, shares, threads })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seeds: Vec<Bound<PyAny>>) -> PyResult<Arrays<'py>> {
        let seeds = seeds.iter().map(read_seed).collect::<PyResult<Vec<_>>>()?;
        if seeds.len() != self.count {
            return Err(refused(format!(
                "there are {} games, and {} seeds",
                self.count,
                seeds.len()
            )));
        }
        self.shares().iter_mut().for_each(|share| share.episodes.clear());
        self.on_threads(py, |table, episodes, _, number| {
            Episode::start(table, seeds[number]).map(|episode| episodes.push(episode))
        })
    }

    /// `actions` is the bytes of `int64`s. It gives the arrays, the rewards as `float64`s, and which
    /// games have ended. No game moves unless every action is a number that exists.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
        strict: bool,
    ) -> PyResult<(Arrays<'py>, Vec<u8>, Vec<u8>)> {
        let (actions, seat, count) = (numbers_in(actions), self.seat, self.count);
        let illegal = |number, why| IllegalAction::new_err(format!("in game {number}: {why}"));
        let mut each = actions.chunks((actions.len() / count).max(1)).enumerate();
        for Share { encoding, episodes } in self.shares() {
            for (it, (number, action)) in
                episodes.iter_mut().zip(&mut each).filter(|(it, _)| it.goes_on())
            {
                encoding
                    .write(&mut it.game, seat, action, &mut it.answer)
                    .map_err(|why| illegal(number, why))?;
            }
        }
        if each.next().is_some() {
            return Err(failed("call reset() before step()"));
        }
        let refusal = Mutex::new(None);
        let arrays = self.on_threads(py, |table, episodes, at, number| {
            if let Some(why) = episodes[at].step(table, seat)?.filter(|_| strict) {
                refusal.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert((number, why));
            }
            Ok(())
        })?;
        if let Some((number, why)) = refusal.into_inner().unwrap_or_else(PoisonError::into_inner) {
            return Err(illegal(number, why));
        }
        let episodes = self.shares().iter().flat_map(|share| &share.episodes);
        let rewards = episodes.clone().flat_map(|it| (it.reward as f64).to_ne_bytes()).collect();
        Ok((arrays, rewards, episodes.map(|it| u8::from(it.is_over)).collect()))
    }

    fn seeds(&mut self) -> Vec<u64> {
        self.shares()
            .iter()
            .flat_map(|share| &share.episodes)
            .map(|it| it.game.fixture().seed)
            .collect()
    }
}
