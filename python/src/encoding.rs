//! Views as arrays, and numbers as actions, for each kind of game.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use stallmanite_referee::package::{Encoded, Encoder};
use stallmanite_referee::{Settings, Stepper};
use stallmanite_rules::conveyor::{self, Action};
use stallmanite_rules::diplomacy::{self, Province};

use crate::game::{Player, Rules, Table};
use crate::playing::Match;
use crate::{IllegalAction, failed, interruptibly};

enum Kind {
    Conveyor,
    /// With where each province's numbers start in the mask.
    Diplomacy(Vec<usize>),
    Package(Box<Mutex<Encoder>>, Vec<String>),
}

#[pyclass(frozen, module = "stallmanite._native")]
pub struct Encoding {
    kind: Kind,
    #[pyo3(get)]
    pub shape: Vec<usize>,
    /// How many choices each of an action's numbers has.
    #[pyo3(get)]
    pub choices: Vec<usize>,
    /// The least and the most that an observation can hold.
    #[pyo3(get)]
    bounds: (f32, f32),
}

impl Encoding {
    /// `None` for a package that has no `encode`.
    pub fn new(settings: &Settings) -> PyResult<Option<Encoding>> {
        let game = settings.description();
        if let Some(rules) = stallmanite_referee::conveyor::rule_settings(settings) {
            let (shape, bounds) = (
                vec![conveyor::encoding::size(rules.local_size())],
                (0., conveyor::encoding::LARGEST),
            );
            return Ok(Some(Encoding {
                kind: Kind::Conveyor,
                shape,
                choices: vec![Action::ALL.len()],
                bounds,
            }));
        }
        if game.package().is_none() {
            let choices = Vec::from(Province::ALL.map(diplomacy::encoding::choices));
            let starts = (0..choices.len()).map(|at| choices[..at].iter().sum()).collect();
            let shape = vec![diplomacy::encoding::SIZE];
            return Ok(Some(Encoding {
                kind: Kind::Diplomacy(starts),
                shape,
                choices,
                bounds: (0., 1.),
            }));
        }
        let players = game.deal(1).into_iter().map(|it| it.map(|_| Player::Own(String::new())));
        let mut sample = Table::new(settings, players.collect(), false).start(0).map_err(failed)?;
        let Some(mut encoder) = Encoder::of(settings).map_err(failed)? else { return Ok(None) };
        let first = sample
            .to_move()
            .and_then(|mut it| it.next())
            .ok_or_else(|| failed("the game has no turns"))?;
        let shape = sample.view(first, |view| encoder.encode(view)).map_err(failed)?.shape;
        let actions = Vec::from_iter(encoder.actions.iter().map(|it| it.get().to_owned()));
        let (choices, kind) =
            (vec![actions.len()], Kind::Package(Box::new(Mutex::new(encoder)), actions));
        Ok(Some(Encoding { kind, shape, choices, bounds: (f32::MIN, f32::MAX) }))
    }

    /// The lengths of an observation and of a mask.
    pub fn lengths(&self) -> (usize, usize) {
        (self.shape.iter().product(), self.choices.iter().sum())
    }

    /// Fills an observation and a mask, which hold zeros. A seat that does not act has no legal action.
    pub fn fill(
        &self,
        game: &mut Stepper,
        seat: usize,
        acts: bool,
        numbers: &mut [f32],
        mask: &mut [u8],
    ) -> PyResult<()> {
        // An episode ends with the main game, and the tie-break has another board.
        if game.is_tiebreak() {
            return Ok(());
        }
        game.view(seat, |view| {
            match &self.kind {
                Kind::Conveyor => {
                    conveyor::encoding::observe(conveyor::view::View(whole(view)), numbers);
                    mask.fill(acts.into());
                }
                Kind::Diplomacy(starts) => {
                    let view = diplomacy::view::View(whole(view));
                    let (position, power) = (view.position(), view.power());
                    diplomacy::encoding::observe(&position, power, view.last_year(), numbers);
                    if acts {
                        starts.iter().for_each(|&start| mask[start] = 1);
                        let legal = diplomacy::encoding::legal(&position, power);
                        legal.for_each(|(province, number, _)| {
                            mask[starts[province as usize] + number] = 1
                        });
                    }
                }
                Kind::Package(..) if !acts => {}
                Kind::Package(encoder, _) => {
                    let mut encoder = encoder.lock().unwrap_or_else(PoisonError::into_inner);
                    let Encoded { bytes, shape, legal } = encoder.encode(view).map_err(failed)?;
                    if shape != self.shape {
                        return Err(failed(format!(
                            "the game's encode gave the shape {:?} at first, and now {shape:?}",
                            self.shape
                        )));
                    }
                    numbers
                        .iter_mut()
                        .zip(bytes.as_chunks().0)
                        .for_each(|(it, bytes)| *it = f32::from_le_bytes(*bytes));
                    match legal {
                        Some(legal) => legal.into_iter().for_each(|number| mask[number] = 1),
                        None => mask.fill(1),
                    }
                }
            }
            Ok(())
        })
    }

    /// Writes what a bot's calls would leave for an action. A package's rules judge its own.
    pub fn write(
        &self,
        game: &mut Stepper,
        seat: usize,
        action: &[i64],
        answer: &mut Vec<u8>,
    ) -> Result<(), String> {
        if action.len() != self.choices.len() {
            return Err(format!(
                "an action has {} numbers, not {}",
                self.choices.len(),
                action.len()
            ));
        }
        if let Some((number, most)) =
            action.iter().zip(&self.choices).find(|&(&it, &most)| it as usize >= most)
        {
            return Err(format!("{number} is not an action: they go from 0 to {}", most - 1));
        }
        answer.clear();
        match &self.kind {
            Kind::Conveyor => answer.push(action[0] as u8),
            Kind::Package(_, actions) => answer.extend(actions[action[0] as usize].as_bytes()),
            Kind::Diplomacy(_) => {
                let numbers = std::array::from_fn(|at| action[at] as usize);
                let orders = game.view(seat, |view| {
                    let view = diplomacy::view::View(whole(view));
                    diplomacy::encoding::orders(&view.position(), view.power(), &numbers)
                });
                let illegal = |at: Province| {
                    format!("{} is not legal in {} now", numbers[at as usize], at.code())
                };
                for order in orders.map_err(illegal)? {
                    diplomacy::sheet::add(answer, diplomacy::view::encode_order(order))
                        .map_err(|it| it.to_string())?;
                }
            }
        }
        Ok(())
    }
}

fn whole<const SIZE: usize>(view: &[u8]) -> &[u8; SIZE] {
    view.try_into().expect("a view keeps its size")
}

/// Makes the bytes of so many observations and masks, which start as zeros.
pub fn arrays<'py>(
    py: Python<'py>,
    (numbers, mask): (usize, usize),
    fill: impl FnOnce(&mut [f32], &mut [u8]) -> PyResult<()>,
) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
    let mut masks = None;
    let numbers = PyByteArray::new_with(py, 4 * numbers, |bytes| {
        // SAFETY: any four bytes are a float.
        let ([], numbers, []) = (unsafe { bytes.align_to_mut() }) else {
            unreachable!("Python aligns it")
        };
        masks = Some(PyByteArray::new_with(py, mask, |mask| fill(numbers, mask))?);
        Ok(())
    })?;
    Ok((numbers, masks.expect("it was made with them")))
}

#[pymethods]
impl Encoding {
    #[staticmethod]
    fn of(py: Python, rules: &Rules) -> PyResult<Option<Encoding>> {
        let settings = rules.0.clone();
        interruptibly(py, move || Encoding::new(&settings))?
    }

    /// A package's actions as JSON, by number.
    #[getter]
    fn actions(&self) -> Option<Vec<String>> {
        if let Kind::Package(_, actions) = &self.kind { Some(actions.clone()) } else { None }
    }

    fn observe<'py>(
        &self,
        py: Python<'py>,
        game: &mut Match,
        seat: usize,
        acts: bool,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        arrays(py, self.lengths(), |numbers, mask| {
            self.fill(game.game(), seat, acts, numbers, mask)
        })
    }

    /// `action` is the bytes of `int64`s.
    fn answer(&self, game: &mut Match, seat: usize, action: &[u8]) -> PyResult<Vec<u8>> {
        let mut answer = Vec::new();
        self.write(game.game(), seat, &numbers_in(action), &mut answer)
            .map_err(IllegalAction::new_err)?;
        Ok(answer)
    }
}

pub fn numbers_in(bytes: &[u8]) -> Vec<i64> {
    bytes.as_chunks().0.iter().map(|&it| i64::from_ne_bytes(it)).collect()
}
