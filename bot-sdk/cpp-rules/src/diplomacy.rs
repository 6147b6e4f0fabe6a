//! What `stallmanite_diplomacy.h` calls. Units, orders and reports have the ABI's bytes.

use std::mem::MaybeUninit;

use stallmanite_rules::diplomacy::view::{SIZE, View, decode_order, encode_order};
use stallmanite_rules::diplomacy::{
    Location, Order, Phase, Position, Power, Province, Provinces, Report, Stage, Unit, Verdict,
};

use crate::{Room, refuse};

/// The room that the header's `Position` has. It copies the bytes, and never drops them.
const _: () = assert!(size_of::<Position>() <= 1200 && align_of::<Position>() <= 8);
const _: () = assert!(!std::mem::needs_drop::<Position>());

const NONE: u32 = 0xff;

/// A set of provinces: a bit for each.
type Bits = [u64; 2];

fn bits(provinces: Provinces) -> Bits {
    let bits = provinces.to_bits();
    [bits as u64, (bits >> 64) as u64]
}

fn set(&[low, high]: &Bits) -> Provinces {
    Provinces::from_bits(u128::from(high) << 64 | u128::from(low))
}

fn power(code: usize) -> Power {
    Power::from_index(code).unwrap_or_else(|| refuse("there is no such power"))
}

fn location(code: usize) -> Location {
    Location::from_index(code).unwrap_or_else(|| refuse("there is no such location"))
}

fn province(code: usize) -> Province {
    location(code).province()
}

fn order(code: u64) -> Order {
    decode_order(code).unwrap_or_else(|| refuse("an order names no unit, or no location"))
}

/// A unit's three bytes are those that follow the verb in its order to hold.
fn unit(code: u32) -> Unit {
    let hold = decode_order(u64::from(code) << 8);
    hold.and_then(Order::unit).unwrap_or_else(|| refuse("there is no such unit"))
}

fn unit_code(unit: Unit) -> u32 {
    (encode_order(unit.hold()) >> 8) as u32
}

/// The header's `Report`.
#[repr(C)]
struct Record {
    order: [u8; 8],
    year: u32,
    stage: u8,
    result: u8,
    given: bool,
    dislodged: bool,
}

fn record(phase: Phase, report: Report) -> Record {
    let result = match report.verdict {
        Verdict::Succeeded => 0,
        Verdict::Bounced => 1,
        Verdict::Blocked => 2,
        Verdict::NoConvoy => 3,
        Verdict::Disrupted => 4,
        Verdict::Paradox => 5,
        Verdict::Cut => 6,
        Verdict::Void => 7,
        Verdict::Dislodged => 8,
        _ => 9,
    };
    let Report { given, dislodged, .. } = report;
    let order = encode_order(report.order).to_le_bytes();
    Record { order, year: phase.year.into(), stage: phase.stage as u8, result, given, dislodged }
}

fn codes(orders: Vec<Order>) -> impl Iterator<Item = [u8; 8]> {
    orders.into_iter().map(|order| encode_order(order).to_le_bytes())
}

fn orders(list: &Room<[u8; 8]>) -> Vec<Order> {
    // SAFETY: the header passes the start and the length of a list that is full.
    let code = |index| unsafe { list.start.add(index).read().assume_init() };
    (0..list.capacity).map(|index| order(u64::from_le_bytes(code(index)))).collect()
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_of(view: &[u8; SIZE], out: &mut MaybeUninit<Position>) {
    out.write(View(view).position());
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_opening(out: &mut MaybeUninit<Position>) {
    out.write(Position::opening());
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_empty(year: u32, stage: usize, out: &mut MaybeUninit<Position>) {
    let stage = *Stage::ALL.get(stage).unwrap_or_else(|| refuse("there is no such stage"));
    out.write(Position::empty(Phase { year: year as u16, stage }));
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_phase(position: &Position) -> u32 {
    u32::from(position.phase().year) << 8 | position.phase().stage as u32
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_unit_at(position: &Position, at: usize) -> u32 {
    position.unit_at(province(at)).map_or(u32::MAX, unit_code)
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_dislodged(position: &Position, out: &Room<[u8; 3]>) -> usize {
    out.fill(position.dislodged().map(|unit| {
        let [power, kind, at, _] = unit_code(unit).to_le_bytes();
        [power, kind, at]
    }))
}

/// `which` counts through the header's `Set`.
#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_set(position: &Position, which: u32, of: u32, out: &mut Bits) {
    *out = bits(match which {
        0 => position.occupied(),
        1 => position.occupied_by(power(of as usize)),
        2 => position.fleets(),
        3 => position.centres(power(of as usize)),
        4 => position.build_sites(power(of as usize)),
        5 => position.retreats(unit(of)),
        _ => position.convoy_reach(unit(of)),
    });
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_owner(position: &Position, at: usize) -> u32 {
    position.owner(province(at)).map_or(NONE, |power| power as u32)
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_solo(position: &Position) -> u32 {
    position.solo().map_or(NONE, |power| power as u32)
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_has_turn(position: &Position, of: usize) -> i32 {
    position.has_turn(power(of)).into()
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_builds_due(position: &Position, of: usize) -> usize {
    position.builds_due(power(of))
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_removals_due(position: &Position, of: usize) -> usize {
    position.removals_due(power(of))
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_legal_orders(
    position: &Position,
    of: u32,
    out: &Room<[u8; 8]>,
) -> usize {
    out.fill(codes(position.legal_orders(unit(of))))
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_legal_builds(
    position: &Position,
    of: usize,
    out: &Room<[u8; 8]>,
) -> usize {
    out.fill(codes(position.legal_builds(power(of))))
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_check(position: &Position, code: u64, out: &Room<u8>) -> usize {
    let cause = position.check(order(code)).err().map(Verdict::Illegal);
    out.fill(cause.map_or("", Verdict::reason).bytes())
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_parse(
    position: &Position,
    text: *const u8,
    length: usize,
    of: usize,
) -> u64 {
    // SAFETY: the header passes a string's bytes.
    let text = String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(text, length) });
    match Order::parse(&text, power(of), position) {
        Ok(order) => encode_order(order),
        Err(error) => refuse(&format!("{text:?} is no order: {error}")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_advance(position: &mut Position, list: &Room<[u8; 8]>) {
    position.advance(&orders(list));
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_adjudicate(
    position: &mut Position,
    list: &Room<[u8; 8]>,
    out: &Room<Record>,
) -> usize {
    let phase = position.phase();
    out.fill(position.adjudicate(&orders(list)).into_iter().map(|report| record(phase, report)))
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_place(position: &mut Position, what: u32, open: Option<&Bits>) {
    let placed = match open {
        None => position.place(unit(what)),
        Some(open) => position.place_dislodged(unit(what), set(open)),
    };
    placed.unwrap_or_else(|error| refuse(&error.to_string()));
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_remove(position: &mut Position, at: usize) {
    position.remove(province(at));
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_position_set_owner(position: &mut Position, at: usize, owner: u32) {
    let owner = (owner != NONE).then(|| power(owner as usize));
    position.set_owner(province(at), owner).unwrap_or_else(|error| refuse(&error.to_string()));
}

/// `which` counts through the header's `MapSet`.
#[unsafe(no_mangle)]
extern "C" fn stallmanite_map_set(which: u32, of: u32, out: &mut Bits) {
    *out = bits(match which {
        0 => Provinces::ALL,
        1 => Provinces::CENTRES,
        2 => Provinces::SEAS,
        3 => Provinces::COASTAL,
        4 => power(of as usize).homes(),
        5 => province(of as usize).neighbours(),
        _ => unit(of).reach(),
    });
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_map_province(at: usize) -> u32 {
    province(at) as u32
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_map_steps(of: u32, out: &Room<u8>) -> usize {
    out.fill(unit(of).steps().map(|to| to.index() as u8))
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_map_distance(of: u32, to: &Bits) -> i32 {
    unit(of).distance(set(to)).map_or(-1, |steps| steps as i32)
}

/// `which` counts through the header's `Text`.
#[unsafe(no_mangle)]
extern "C" fn stallmanite_text(which: u32, of: u64, out: &Room<u8>) -> usize {
    let text = match which {
        0 => order(of).to_string(),
        1 => unit(of as u32).to_string(),
        2 => location(of as usize).to_string(),
        3 => province(of as usize).name().to_owned(),
        _ => power(of as usize).name().to_owned(),
    };
    out.fill(text.bytes())
}
