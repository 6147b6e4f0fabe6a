use std::ops::Range;

use serde_json::value::RawValue;
use stallmanite_rules::diplomacy::{
    self as rules, ByPower, FIRST_YEAR, Order, Power, Report, Stage, sheet, view,
};

use super::{export, frames, track};
use crate::PlayError;
use crate::game::{Frames, Placing, Play, Plays, Seats, State, Track, raw};

/// The rules, with what is counted as a game goes on. An empty seat gives no orders.
#[derive(Clone, Debug)]
pub struct DiplomacyState {
    pub now: rules::State,
    /// Of the last phase.
    pub reports: Vec<Report>,
    /// Whether it ends after one phase, whatever the position.
    pub is_one_turn: bool,
    seated: Seats,
    /// The powers whose bots gave orders in the last phase, and did not lose the turn.
    answered: Seats,
    illegal_orders: ByPower<i64>,
    /// The latest year played.
    year: u16,
}

impl DiplomacyState {
    pub fn new(now: rules::State, seated: Seats) -> DiplomacyState {
        let (is_one_turn, reports, answered, illegal_orders, year) = Default::default();
        DiplomacyState { now, reports, is_one_turn, seated, answered, illegal_orders, year }
    }

    pub fn adjudicate(&mut self, plays: &Plays<Vec<Order>>) {
        let orders: Vec<Order> = plays.iter().flatten().flatten().flatten().copied().collect();
        self.year = self.now.position().phase().year;
        self.answered = Seats::of(|seat| matches!(plays[seat], Some(Ok(_))));
        self.now.step(&orders).clone_into(&mut self.reports);
        for report in self.reports.iter().filter(|report| report.verdict.is_illegal()) {
            self.illegal_orders[report.order.power()] += 1;
        }
    }
}

impl State for DiplomacyState {
    type Action = Vec<Order>;

    fn turn(&self) -> u32 {
        self.now.turn()
    }

    fn most_turns(&self) -> u32 {
        let years = u32::from(self.now.settings().last_year() - FIRST_YEAR) + 1;
        if self.is_one_turn { 1 } else { years * Stage::ALL.len() as u32 }
    }

    fn seated(&self) -> Seats {
        self.seated
    }

    fn to_move(&self) -> Option<Seats> {
        let acts =
            |seat| self.seated.contains(seat) && self.now.position().has_turn(Power::ALL[seat]);
        let is_over = if self.is_one_turn { self.turn() > 0 } else { self.now.is_over() };
        (!is_over).then(|| Seats::of(acts))
    }

    fn first_view(&self) -> Vec<u8> {
        let mut view = vec![0; view::SIZE];
        self.show(0, &mut view);
        view
    }

    fn show(&self, _: usize, view: &mut Vec<u8>) -> Range<usize> {
        view::write_turn(&self.now, view.first_chunk_mut().expect("a view keeps its size"));
        // A power may have sat out the last phase, so all but the seat is copied.
        4..view::SIZE
    }

    fn action(seat: usize, answer: &[u8]) -> Vec<Order> {
        sheet::read(answer, Power::ALL[seat])
    }

    fn step(&mut self, plays: &Plays<Vec<Order>>) -> Result<(), PlayError> {
        self.adjudicate(plays);
        Ok(())
    }

    fn remarks(&self, seat: usize) -> Vec<String> {
        // The journal already explains a lost turn.
        let is_own = |report: &&Report| {
            self.answered.contains(seat) && report.order.power() == Power::ALL[seat]
        };
        let own = self.reports.iter().filter(is_own);
        let illegal = own.clone().filter(|report| report.verdict.is_illegal());
        let mut lines: Vec<_> = illegal
            .map(|report| format!("illegal order {}: {}", report.order, report.verdict))
            .collect();
        let implied: Vec<_> =
            own.filter(|report| !report.given).map(|report| report.order.to_string()).collect();
        if !implied.is_empty() {
            lines.push(format!("for want of a legal order: {}", implied.join(", ")));
        }
        lines
    }

    fn placings(&self) -> Vec<Option<Placing>> {
        let ranks = self.now.ranks();
        let placing = |power: Power| {
            let ahead = self.seated.iter().filter(|&other| ranks.0[other] < ranks[power]);
            self.seated.contains(power as usize).then(|| Placing {
                rank: 1 + ahead.count() as u32,
                score: self.now.position().centres(power).len() as i64,
                tallies: vec![
                    ("illegal_orders", self.illegal_orders[power]),
                    ("lasted_until", self.now.eliminated(power).unwrap_or(self.year).into()),
                ],
            })
        };
        Power::ALL.map(placing).into()
    }

    fn step_and_draw(
        &mut self,
        plays: &Plays<Vec<Order>>,
        out: &mut Frames,
    ) -> Result<(), PlayError> {
        let before = self.now.position().clone();
        self.adjudicate(plays);
        out.list("phases").push(frames::phase(&before, &self.reports, self.now.position()));
        Ok(())
    }

    fn draw_end(&mut self, out: &mut Frames) -> Result<(), PlayError> {
        let end = self.now.position();
        out.list("phases").push(frames::phase(end, &[], end));
        out.describe(frames::header());
        Ok(())
    }

    fn write(play: &Play<Vec<Order>>, track: &mut Track) {
        track::write(track, play);
    }

    fn read(seat: usize, track: &mut &[u8]) -> Option<Play<Vec<Order>>> {
        track::read(track, Power::ALL[seat])
    }

    fn name_turn(&self) -> String {
        format!("orders for {} are", self.now.position().phase())
    }

    fn position(&self, _: &[String]) -> Box<RawValue> {
        raw(export::Position::of(self.now.position(), &self.reports))
    }

    fn action_as_json(orders: &Vec<Order>) -> Box<RawValue> {
        raw(Vec::from_iter(orders.iter().map(Order::to_string)))
    }

    fn describe(orders: &Vec<Order>) -> String {
        let orders: Vec<_> = orders.iter().map(Order::to_string).collect();
        if orders.is_empty() { "none".to_owned() } else { orders.join(", ") }
    }
}
