//! Diplomacy's calls. Powers, places and orders are texts, as players write them.

mod numbers;
mod orders;
mod values;

use stallmanite_rules::diplomacy::view::View;
use stallmanite_sdk::diplomacy::{
    self as sdk, Location, Order, Phase, Position, Power, Province, Provinces, Terrain, Unit,
    UnitKind,
};

use self::orders::{legal_orders, parse, read_all};
use self::values::{Board, Parsed};
use crate::call::Part;
use crate::settings::opening;
use crate::value::{Error, Give, Value};

pub const PART: Part = Part {
    calls: calls! {
        "diplomacy" {
            power() => sdk::power();
            phase() => sdk::phase();
            turn() => sdk::turn();
            last_year() => opening().map(View).map_or_else(sdk::last_year, View::last_year);
            position() => sdk::position();
            order(text: &str) => {
                let order = parse(text, sdk::power(), &sdk::position())?;
                sdk::order(order);
                order
            };
            legal_orders() => legal_orders(&sdk::position(), sdk::power());
            observation() => numbers::observation();
            legal_actions() => numbers::legal_actions();
            act(action: Vec<i32>) => numbers::act(&action)?;
            last_movement() => Value::list(
                sdk::recent_orders().into_iter().filter(|(phase, _)| phase.is_movement()),
            );
            recent_orders() => sdk::recent_orders();
            province(location: Location) => location.province();
            province_name(province: Province) => province.name();
            terrain(province: Province) => match province.terrain() {
                Terrain::Land => "land",
                Terrain::Coast => "coast",
                Terrain::Sea => "sea",
            };
            coasts(province: Province) =>
                Value::list(Location::coasts_of(province).into_iter().flatten());
            is_centre(province: Province) => province.is_centre();
            home_of(province: Province) => province.home_of();
            homes(power: Power) => power.homes();
            neighbours(province: Province) => province.neighbours();
            reach(kind: UnitKind, start: Location) => kind.reach(start);
            distance(kind: UnitKind, start: Location, to: Provinces) =>
                to.iter().filter_map(|to| kind.distance(start, to)).min();
        }
        "Phase" {
            is_movement(this: Phase) => this.is_movement();
            is_retreat(this: Phase) => this.is_retreat();
            is_winter(this: Phase) => this.is_winter();
            to_string(this: Phase) => this.to_string();
        }
        "Unit" {
            parse(text: &str, power: Power) => Unit::parse(text, power).map_err(Error::value)?;
            province(this: Unit) => this.province();
            steps(this: Unit) => Value::list(this.steps());
            reach(this: Unit) => this.reach();
            distance(this: Unit, to: Provinces) => this.distance(to);
            hold(this: Unit) => this.hold();
            move_to(this: Unit, to: Location) => this.move_to(to);
            move_via_convoy(this: Unit, to: Location) => this.move_via_convoy(to);
            support_hold(this: Unit, other: Unit) => this.support_hold(other);
            support_move(this: Unit, other: Unit, to: Location) => this.support_move(other, to);
            convoy(this: Unit, army: Unit, to: Location) => this.convoy(army, to);
            retreat_to(this: Unit, to: Location) => this.retreat_to(to);
            disband(this: Unit) => this.disband();
            build(this: Unit) => this.build();
            to_string(this: Unit) => this.to_string();
        }
        "Order" {
            to_string(this: Value) => values::text_of(this)?;
        }
        "Position" {
            opening() => Position::opening();
            empty(phase: Phase) => Position::empty(phase);
            clone(this: Board) => this.borrow().clone();
            phase(this: Board) => this.borrow().phase();
            units(this: Board) => Value::list(this.borrow().units());
            units_of(this: Board, power: Power) => Value::list(this.borrow().units_of(power));
            units_in(this: Board, provinces: Provinces) =>
                Value::list(this.borrow().units_in(provinces));
            unit_at(this: Board, province: Province) => this.borrow().unit_at(province);
            occupied(this: Board) => this.borrow().occupied();
            occupied_by(this: Board, power: Power) => this.borrow().occupied_by(power);
            fleets(this: Board) => this.borrow().fleets();
            centres(this: Board, power: Power) => this.borrow().centres(power);
            owner(this: Board, province: Province) => this.borrow().owner(province);
            solo(this: Board) => this.borrow().solo();
            has_turn(this: Board, power: Power) => this.borrow().has_turn(power);
            dislodged(this: Board) => Value::list(this.borrow().dislodged());
            retreats(this: Board, unit: Unit) => this.borrow().retreats(unit);
            convoy_reach(this: Board, army: Unit) => this.borrow().convoy_reach(army);
            build_sites(this: Board, power: Power) => this.borrow().build_sites(power);
            builds_due(this: Board, power: Power) => this.borrow().builds_due(power);
            removals_due(this: Board, power: Power) => this.borrow().removals_due(power);
            legal_orders(this: Board, unit: Unit) => this.borrow().legal_orders(unit);
            legal_orders_of(this: Board, power: Power) => legal_orders(&this.borrow(), power);
            legal_builds(this: Board, power: Power) => this.borrow().legal_builds(power);
            parse(this: Board, text: &str, power: Power) =>
                Parsed(parse(text, power, &this.borrow())?);
            check(this: Board, text: &str, power: Power) => {
                let position = this.borrow();
                match Order::parse(text, power, &position) {
                    Ok(order) => position.check(order).err().map(|cause| cause.to_string()),
                    Err(cause) => Some(cause.to_string()),
                }
            };
            advance(this: Board, orders: Value) => {
                let orders = read_all(orders, this)?;
                this.borrow_mut().advance(&orders);
            };
            adjudicate(this: Board, orders: Value) => {
                let (orders, phase) = (read_all(orders, this)?, this.borrow().phase());
                let reports = this.borrow_mut().adjudicate(&orders);
                Value::list(reports.into_iter().map(|report| (phase, report)))
            };
            place(this: Board, unit: Unit) => this.borrow_mut().place(unit).map_err(Error::value)?;
            place_dislodged(this: Board, unit: Unit, retreats: Provinces) =>
                this.borrow_mut().place_dislodged(unit, retreats).map_err(Error::value)?;
            remove(this: Board, province: Province) => this.borrow_mut().remove(province);
            set_owner(this: Board, centre: Province, owner: Option<Power>) =>
                this.borrow_mut().set_owner(centre, owner).map_err(Error::value)?;
        }
    },
    constants: || {
        vec![
            ("diplomacy", "POWERS", Value::list(Power::ALL)),
            ("diplomacy", "PROVINCES", Provinces::ALL.give()),
            ("diplomacy", "CENTRES", Provinces::CENTRES.give()),
            ("diplomacy", "FIRST_YEAR", sdk::FIRST_YEAR.give()),
            ("diplomacy", "CENTRES_TO_WIN", sdk::CENTRES_TO_WIN.give()),
        ]
    },
};
