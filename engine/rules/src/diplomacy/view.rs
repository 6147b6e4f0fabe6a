//! The snapshot that the referee writes into a bot's memory before each turn, and the bytes of an
//! order.
//!
//! `docs/diplomacy-abi.md` gives the layout, which only ever grows at its end.

use super::retreat::Retreats;
use super::{
    Location, Order, Phase, Position, Power, Province, Provinces, Report, Stage, State, Unit,
    UnitKind, Verdict,
};

const POWER: usize = 0;
const LAST_YEAR: usize = 4;
const TURN: usize = 8;
const YEAR: usize = 12;
const STAGE: usize = 16;
const DISLODGED_COUNT: usize = 20;
const REPORT_COUNT: usize = 24;
const PROVINCES: usize = 28;
const PROVINCE_SIZE: usize = 4;
const DISLODGED: usize = PROVINCES + Province::COUNT * PROVINCE_SIZE;
const DISLODGED_SIZE: usize = 20;
const REPORTS: usize = DISLODGED + Retreats::MOST * DISLODGED_SIZE;
const REPORT_SIZE: usize = 16;
/// A movement, a retreat and a winter each have at most one legal order for each of 34 centres.
const MAX_REPORTS: usize = 3 * 34;

/// The size of a view, in bytes.
pub const SIZE: usize = REPORTS + MAX_REPORTS * REPORT_SIZE;

/// Stands for no power, or no unit.
const NONE: u8 = u8::MAX;

/// The results that a legal order can have, by number.
const VERDICTS: [Verdict; 9] = [
    Verdict::Succeeded,
    Verdict::Bounced,
    Verdict::Blocked,
    Verdict::NoConvoy,
    Verdict::Disrupted,
    Verdict::Paradox,
    Verdict::Cut,
    Verdict::Void,
    Verdict::Dislodged,
];

/// The eight bytes of an order, as a little-endian integer.
pub fn encode_order(order: Order) -> u64 {
    let verb = match order {
        Order::Hold { .. } => 0,
        Order::Move { via_convoy: false, .. } => 1,
        Order::Move { via_convoy: true, .. } => 2,
        Order::SupportHold { .. } => 3,
        Order::SupportMove { .. } => 4,
        Order::Convoy { .. } => 5,
        Order::Retreat { .. } => 6,
        Order::Disband { .. } => 7,
        Order::Build { .. } => 8,
        Order::Waive { .. } => 9,
    };
    let [power, kind, at] = order.unit().map_or([order.power() as u8, 0, 0], unit_bytes);
    let [other_power, other_kind, other_at] = order.other().map_or([0; 3], unit_bytes);
    let to = order.destination().map_or(0, Location::index) as u8;
    u64::from_le_bytes([verb, power, kind, at, other_power, other_kind, other_at, to])
}

/// The order in those bytes, or `None` if one that it uses is out of range.
pub fn decode_order(code: u64) -> Option<Order> {
    let [verb, power, kind, at, other_power, other_kind, other_at, to] = code.to_le_bytes();
    let unit = read_unit([power, kind, at]);
    let other = read_unit([other_power, other_kind, other_at]);
    let to = Location::from_index(to.into());
    Some(match verb {
        0 => unit?.hold(),
        1 => unit?.move_to(to?),
        2 => unit?.move_via_convoy(to?),
        3 => unit?.support_hold(other?),
        4 => unit?.support_move(other?, to?),
        5 => unit?.convoy(other?, to?),
        6 => unit?.retreat_to(to?),
        7 => unit?.disband(),
        8 => unit?.build(),
        9 => Order::Waive { power: Power::from_index(power.into())? },
        _ => return None,
    })
}

fn unit_bytes(unit: Unit) -> [u8; 3] {
    [unit.power as u8, unit.kind as u8, unit.location.index() as u8]
}

#[inline]
fn read_unit([power, kind, at]: [u8; 3]) -> Option<Unit> {
    Some(Unit {
        power: Power::from_index(power.into())?,
        kind: *[UnitKind::Army, UnitKind::Fleet].get(usize::from(kind))?,
        location: Location::from_index(at.into())?,
    })
}

/// Writes whose view it is, which is all that differs between the seats.
pub fn write_power(power: Power, out: &mut [u8; SIZE]) {
    put(out, POWER, power as u32);
}

/// Writes the rest.
pub fn write_turn(state: &State, out: &mut [u8; SIZE]) {
    let position = state.position();
    put(out, LAST_YEAR, state.settings().last_year().into());
    put(out, TURN, state.turn());
    put(out, YEAR, position.phase().year.into());
    put(out, STAGE, position.phase().stage as u32);

    let (records, _) = out[PROVINCES..DISLODGED].as_chunks_mut::<PROVINCE_SIZE>();
    records.fill([NONE; PROVINCE_SIZE]);
    for unit in position.units() {
        records[unit.province() as usize][..3].copy_from_slice(&unit_bytes(unit));
    }
    for power in Power::ALL {
        position.centres(power).iter().for_each(|centre| records[centre as usize][3] = power as u8);
    }

    out[DISLODGED..].fill(0);
    put(out, DISLODGED_COUNT, position.dislodged().count() as u32);
    for (unit, out) in position.dislodged().zip(out[DISLODGED..].chunks_exact_mut(DISLODGED_SIZE)) {
        out[..3].copy_from_slice(&unit_bytes(unit));
        out[4..].copy_from_slice(&position.retreats(unit).to_bits().to_le_bytes());
    }

    let legal = state.recent().iter().flat_map(|(phase, reports)| {
        reports.iter().filter_map(move |report| {
            Some((phase, report, VERDICTS.iter().position(|&known| known == report.verdict)?))
        })
    });
    let mut count = 0;
    for ((phase, report, verdict), out) in legal.zip(out[REPORTS..].chunks_exact_mut(REPORT_SIZE)) {
        out[..8].copy_from_slice(&encode_order(report.order).to_le_bytes());
        put(out, 8, phase.year.into());
        let tail = [phase.stage as u8, verdict as u8, report.given.into(), report.dislodged.into()];
        out[12..].copy_from_slice(&tail);
        count += 1;
    }
    put(out, REPORT_COUNT, count);
}

fn put(out: &mut [u8], at: usize, value: u32) {
    out[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

/// Reads a view in place.
#[derive(Clone, Copy)]
pub struct View<'a>(pub &'a [u8; SIZE]);

impl<'a> View<'a> {
    #[inline]
    fn word(self, at: usize) -> u32 {
        u32::from_le_bytes([self.0[at], self.0[at + 1], self.0[at + 2], self.0[at + 3]])
    }

    /// The power of the bot it was written for.
    #[inline]
    pub fn power(self) -> Power {
        Power::from_index(self.word(POWER) as usize).unwrap_or(Power::Austria)
    }

    /// The year after whose autumn the game ends.
    #[inline]
    pub fn last_year(self) -> u16 {
        self.word(LAST_YEAR) as u16
    }

    /// How many phases have been played.
    #[inline]
    pub fn turn(self) -> u32 {
        self.word(TURN)
    }

    /// The phase being played.
    #[inline]
    pub fn phase(self) -> Phase {
        read_phase(self.word(YEAR) as u16, self.0[STAGE])
    }

    /// The board.
    pub fn position(self) -> Position {
        let mut position = Position::empty(self.phase());
        let (records, _) = self.0[PROVINCES..DISLODGED].as_chunks::<PROVINCE_SIZE>();
        for (province, &[power, kind, at, owner]) in Province::ALL.into_iter().zip(records) {
            if let Some(unit) = read_unit([power, kind, at]) {
                position.put(unit);
            }
            if let Some(owner) = Power::from_index(owner.into()) {
                position.centres[owner].insert(province);
            }
        }
        let (records, _) = self.0[DISLODGED..REPORTS].as_chunks::<DISLODGED_SIZE>();
        for &[power, kind, at, _, open @ ..] in
            records.iter().take(self.word(DISLODGED_COUNT) as usize)
        {
            if let Some(unit) = read_unit([power, kind, at]) {
                position.retreats.add(unit, Provinces::from_bits(u128::from_le_bytes(open)));
            }
        }
        position
    }

    /// Every power's legal orders, with their results, from the last movement phase on.
    pub fn reports(self) -> impl DoubleEndedIterator<Item = (Phase, Report)> + Clone + use<'a> {
        let (records, _) = self.0[REPORTS..].as_chunks::<REPORT_SIZE>();
        records.iter().take(self.word(REPORT_COUNT) as usize).filter_map(|record| {
            let [order @ .., y0, y1, _, _, stage, verdict, given, dislodged] = *record;
            let report = Report {
                order: decode_order(u64::from_le_bytes(order))?,
                verdict: *VERDICTS.get(usize::from(verdict))?,
                given: given != 0,
                dislodged: dislodged != 0,
            };
            Some((read_phase(u16::from_le_bytes([y0, y1]), stage), report))
        })
    }
}

#[inline]
fn read_phase(year: u16, stage: u8) -> Phase {
    Phase { year, stage: Stage::ALL.get(usize::from(stage)).copied().unwrap_or(Stage::Spring) }
}

// The layout is a promise to every bot already compiled.
const _: () = assert!(DISLODGED == 328 && REPORTS == 828 && SIZE == 2460);
