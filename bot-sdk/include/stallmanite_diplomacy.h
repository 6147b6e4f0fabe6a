// Diplomacy, with the referee's own map and adjudicator. Include it, and define
//
//     using namespace stallmanite;
//     extern "C" void IaMain() {
//       Position position = Position::Now();
//       for (Unit unit : position.UnitsOf(MyPower())) Give(unit.Hold());
//     }
//
// IaMain is called in each phase in which your power has something to order. An illegal order is
// ignored, and the log says why. A number that names no power, place or unit is a bad call, which
// loses the turn. stallmanite.h has chance, saved values, parameters and fuel.
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef STALLMANITE_DIPLOMACY_H
#define STALLMANITE_DIPLOMACY_H

#include <initializer_list>

#include "stallmanite.h"

// How the calls reach the referee and the rules. The API itself follows this namespace.
namespace stallmanite { namespace abi {

#define STALLMANITE_DIPLOMACY(name) \
  __attribute__((import_module("stallmanite_diplomacy_v1"), import_name(name)))
STALLMANITE_DIPLOMACY("watch") void watch_board(void *buffer, int capacity);
STALLMANITE_DIPLOMACY("order") void give(unsigned long long order);
#undef STALLMANITE_DIPLOMACY

struct Board {
  int power, last_year, turn, year, stage, dislodged_count, report_count;
  unsigned char provinces[75][4], dislodged[25][20], reports[102][16];
};
static_assert(sizeof(Board) == 2460, "the view's layout is part of the ABI");

// Weak, so that several source files share one.
__attribute__((weak)) Board board;
__attribute__((constructor(101))) static void watch() { watch_board(&board, sizeof board); }

struct Room {
  const void *start;
  size_t capacity;
};
enum Set { OCCUPIED, OCCUPIED_BY, FLEETS, CENTRES_OF, BUILD_SITES, RETREATS, CONVOY_REACH };
enum MapSet { ALL, CENTRES, SEAS, COASTAL, HOMES, NEIGHBOURS, REACH };
enum Text { ORDER, UNIT, CODE, NAME, POWER };

extern "C" {
void stallmanite_position_of(const Board *view, void *out);
void stallmanite_position_opening(void *out);
void stallmanite_position_empty(int year, int stage, void *out);
int stallmanite_position_phase(const void *position);
unsigned stallmanite_position_unit_at(const void *position, int at);
size_t stallmanite_position_dislodged(const void *position, const Room &out);
void stallmanite_position_set(const void *position, Set which, unsigned of, void *out);
int stallmanite_position_owner(const void *position, int at);
int stallmanite_position_solo(const void *position);
int stallmanite_position_has_turn(const void *position, int power);
int stallmanite_position_builds_due(const void *position, int power);
int stallmanite_position_removals_due(const void *position, int power);
size_t stallmanite_position_legal_orders(const void *position, unsigned unit, const Room &out);
size_t stallmanite_position_legal_builds(const void *position, int power, const Room &out);
size_t stallmanite_position_check(const void *position, unsigned long long order, const Room &out);
unsigned long long stallmanite_position_parse(const void *position, const char *text, size_t size,
                                              int power);
void stallmanite_position_advance(void *position, const Room &orders);
size_t stallmanite_position_adjudicate(void *position, const Room &orders, const Room &out);
void stallmanite_position_place(void *position, unsigned unit, const void *retreats);
void stallmanite_position_remove(void *position, int at);
void stallmanite_position_set_owner(void *position, int at, int power);
void stallmanite_map_set(MapSet which, unsigned of, void *out);
int stallmanite_map_province(int at);
size_t stallmanite_map_steps(unsigned unit, const Room &out);
int stallmanite_map_distance(unsigned unit, const void *to);
size_t stallmanite_text(Text which, unsigned long long of, const Room &out);
}

// The list or text that `fill` writes, asked for again if it is longer than `guess`.
template <class List, class Fill>
List listed(size_t guess, Fill fill) {
  List list;
  list.resize(guess);
  const size_t count = fill(Room{list.data(), guess});
  list.resize(count);
  if (count > guess) fill(Room{list.data(), count});
  return list;
}

inline std::string text(Text which, unsigned long long of) {
  return listed<std::string>(32, [=](Room out) { return stallmanite_text(which, of, out); });
}

// The same bytes as another type, cut or filled with zeros.
template <class To, class From>
To recast(const From &from) {
  To to = {};
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

}}  // namespace stallmanite::abi

namespace ia_ = stallmanite::abi;

namespace stallmanite {

enum Power : unsigned char { AUSTRIA, ENGLAND, FRANCE, GERMANY, ITALY, RUSSIA, TURKEY, NOBODY = 255 };
/// Every power, for a loop.
const Power POWERS[] = {AUSTRIA, ENGLAND, FRANCE, GERMANY, ITALY, RUSSIA, TURKEY};

/// A province, or one of the six named coasts. Where a province is meant, a coast stands for its own.
enum Location : unsigned char {
  ADR, AEG, ALB, ANK, APU, ARM, BAL, BAR, BEL, BER, BLA, BOH, BOT, BRE, BUD, BUL, BUR, CLY, CON, DEN,
  EAS, EDI, ENG, FIN, GAL, GAS, GRE, HEL, HOL, ION, IRI, KIE, LON, LVN, LVP, LYO, MAO, MAR, MOS, MUN,
  NAF, NAO, NAP, NTH, NWG, NWY, PAR, PIC, PIE, POR, PRU, ROM, RUH, RUM, SER, SEV, SIL, SKA, SMY, SPA,
  STP, SWE, SYR, TRI, TUN, TUS, TYR, TYS, UKR, VEN, VIE, WAL, WAR, WES, YOR,
  BUL_EC, BUL_SC, SPA_NC, SPA_SC, STP_NC, STP_SC, NOWHERE = 255
};

enum Kind : unsigned char { ARMY, FLEET };
enum Stage : unsigned char { SPRING, SPRING_RETREATS, AUTUMN, AUTUMN_RETREATS, WINTER };
enum Verb : unsigned char {
  HOLD, MOVE, MOVE_VIA_CONVOY, SUPPORT_HOLD, SUPPORT_MOVE, CONVOY, RETREAT, DISBAND, BUILD, WAIVE
};
enum Result : unsigned char {
  SUCCEEDED, BOUNCED, BLOCKED, NO_CONVOY, DISRUPTED, PARADOX, CUT, VOID, DISLODGED, ILLEGAL
};

/// The province of a location: STP for STP_NC.
inline Location ProvinceOf(Location location) {
  return location <= YOR ? location : Location(abi::stallmanite_map_province(location));
}

/// A set of provinces, which a `for` goes through. |, & and - combine two.
class Provinces {
  unsigned long long _low = 0, _high = 0;
  Provinces(unsigned long long low, unsigned long long high, int) : _low(low), _high(high) {}

 public:
  Provinces() {}
  Provinces(Location one) { Insert(one); }
  Provinces(std::initializer_list<Location> all) {
    for (Location one : all) Insert(one);
  }
  bool Contains(Location at) const { return !(*this & at).Empty(); }
  void Insert(Location at) {
    at = ProvinceOf(at);
    (at < 64 ? _low : _high) |= 1ull << (at & 63);
  }
  void Remove(Location at) { *this = *this - at; }
  int Size() const { return __builtin_popcountll(_low) + __builtin_popcountll(_high); }
  bool Empty() const { return !(_low | _high); }

  Provinces operator|(Provinces other) const { return {_low | other._low, _high | other._high, 0}; }
  Provinces operator&(Provinces other) const { return {_low & other._low, _high & other._high, 0}; }
  Provinces operator-(Provinces other) const { return {_low & ~other._low, _high & ~other._high, 0}; }
  bool operator==(const Provinces &other) const { return _low == other._low && _high == other._high; }
  bool operator!=(const Provinces &other) const { return !(*this == other); }

  // A set is its own iterator: it gives up its first province at each step.
  Provinces begin() const { return *this; }
  Provinces end() const { return {}; }
  Location operator*() const {
    return Location(_low ? __builtin_ctzll(_low) : 64 + __builtin_ctzll(_high));
  }
  void operator++() { _low ? _low &= _low - 1 : _high &= _high - 1; }
};

inline Provinces _map_set(abi::MapSet which, unsigned of = 0) {
  Provinces set;
  abi::stallmanite_map_set(which, of, &set);
  return set;
}
/// The 75 provinces.
inline Provinces AllProvinces() { return _map_set(abi::ALL); }
/// The 34 supply centres.
inline Provinces AllCentres() { return _map_set(abi::CENTRES); }
inline Provinces Seas() { return _map_set(abi::SEAS); }
/// Where land meets sea.
inline Provinces Coastal() { return _map_set(abi::COASTAL); }
/// The centres that a power starts with, and may build in.
inline Provinces Homes(Power power) { return _map_set(abi::HOMES, power); }
/// The provinces next to one, by land or sea.
inline Provinces Neighbours(Location province) { return _map_set(abi::NEIGHBOURS, province); }

struct Order;

/// An army or a fleet. It is false where there is none.
struct Unit {
  Power power;
  Kind kind;
  Location location;

  explicit operator bool() const { return power != NOBODY; }
  bool operator==(const Unit &other) const { return _code() == other._code(); }
  bool operator!=(const Unit &other) const { return !(*this == other); }
  unsigned _code() const { return power | kind << 8 | location << 16; }

  /// The province it stands in.
  Location Province() const { return ProvinceOf(location); }
  /// The provinces it can step to with no convoy, and can support in.
  Provinces Reach() const { return _map_set(abi::REACH, _code()); }
  /// Where it can step to. Two coasts of a province are two steps.
  std::vector<Location> Steps() const {
    auto fill = [&](abi::Room out) { return abi::stallmanite_map_steps(_code(), out); };
    return abi::listed<std::vector<Location>>(12, fill);
  }
  /// The fewest steps on an empty board to a province, or the nearest of several; -1 if it cannot.
  int Distance(Provinces to) const { return abi::stallmanite_map_distance(_code(), &to); }

  Order Hold() const;
  /// By convoy if `to` is not adjacent.
  Order MoveTo(Location to) const;
  Order MoveViaConvoy(Location to) const;
  Order SupportHold(Unit other) const;
  Order SupportMove(Unit other, Location to) const;
  Order Convoy(Unit army, Location to) const;
  Order RetreatTo(Location to) const;
  Order Disband() const;
  Order Build() const;
};

/// What a power tells a unit to do. The fields that its verb does not use are zero.
struct Order {
  Verb verb;
  Unit unit;
  Unit other;   ///< The unit that is supported or convoyed.
  Location to;  ///< Where the unit, or the other, is to go.

  bool operator==(const Order &that) const { return _code() == that._code(); }
  bool operator!=(const Order &that) const { return !(*this == that); }
  unsigned long long _code() const { return abi::recast<unsigned long long>(*this); }
};

inline Order Unit::Hold() const { return {HOLD, *this, {}, {}}; }
inline Order Unit::MoveTo(Location to) const { return {MOVE, *this, {}, to}; }
inline Order Unit::MoveViaConvoy(Location to) const { return {MOVE_VIA_CONVOY, *this, {}, to}; }
inline Order Unit::SupportHold(Unit other) const { return {SUPPORT_HOLD, *this, other, {}}; }
inline Order Unit::SupportMove(Unit other, Location to) const { return {SUPPORT_MOVE, *this, other, to}; }
inline Order Unit::Convoy(Unit army, Location to) const { return {CONVOY, *this, army, to}; }
inline Order Unit::RetreatTo(Location to) const { return {RETREAT, *this, {}, to}; }
inline Order Unit::Disband() const { return {DISBAND, *this, {}, {}}; }
inline Order Unit::Build() const { return {BUILD, *this, {}, {}}; }
/// Gives up one build.
inline Order Waive(Power power) { return {WAIVE, {power, {}, {}}, {}, {}}; }

/// As players write it, such as `A PAR - BUR`.
inline std::string ToString(Order order) { return abi::text(abi::ORDER, order._code()); }
inline std::string ToString(Unit unit) { return abi::text(abi::UNIT, unit._code()); }
inline std::string ToString(Location location) { return abi::text(abi::CODE, location); }
inline std::string ToString(Power power) { return abi::text(abi::POWER, power); }
/// A province's English name, such as `Paris`.
inline std::string NameOf(Location province) { return abi::text(abi::NAME, province); }

struct Phase {
  int year;
  Stage stage;

  bool IsMovement() const { return stage == SPRING || stage == AUTUMN; }
  bool IsRetreat() const { return stage == SPRING_RETREATS || stage == AUTUMN_RETREATS; }
  bool IsWinter() const { return stage == WINTER; }
};

/// What became of one order.
struct Report {
  Order order;
  int year;
  Stage stage;
  Result result;
  bool given;      ///< False for what the rules ordered in its power's place.
  bool dislodged;  ///< Whether the unit was dislodged in that phase.
};
static_assert(sizeof(Order) == 8 && sizeof(Report) == 16, "these layouts are part of the ABI");

/// The board as a phase starts. It owns no heap memory, so a search can copy it freely.
class Position {
  alignas(8) unsigned char _bytes[1200];
  explicit Position(int) {}
  Provinces _set(abi::Set which, unsigned of = 0) const {
    Provinces set;
    abi::stallmanite_position_set(this, which, of, &set);
    return set;
  }

 public:
  Position() { abi::stallmanite_position_of(&abi::board, this); }
  /// The board at the start of this turn.
  static Position Now() { return Position(); }
  /// Spring 1901.
  static Position Opening() {
    Position position(0);
    abi::stallmanite_position_opening(&position);
    return position;
  }
  /// A board with no units, on which every centre is neutral.
  static Position Empty(Phase phase) {
    Position position(0);
    abi::stallmanite_position_empty(phase.year, phase.stage, &position);
    return position;
  }

  /// The phase to be played.
  Phase GetPhase() const {
    const int phase = abi::stallmanite_position_phase(this);
    return {phase >> 8, Stage(phase & 255)};
  }
  /// The unit that stands in a province. It is false if there is none.
  Unit UnitAt(Location province) const {
    return abi::recast<Unit>(abi::stallmanite_position_unit_at(this, province));
  }
  /// The units that stand in these provinces.
  std::vector<Unit> UnitsIn(Provinces provinces) const {
    std::vector<Unit> units;
    provinces = provinces & Occupied();
    units.reserve(provinces.Size());
    for (Location province : provinces) units.push_back(UnitAt(province));
    return units;
  }
  /// Every unit but the dislodged.
  std::vector<Unit> Units() const { return UnitsIn(Occupied()); }
  std::vector<Unit> UnitsOf(Power power) const { return UnitsIn(OccupiedBy(power)); }
  Provinces Occupied() const { return _set(abi::OCCUPIED); }
  Provinces OccupiedBy(Power power) const { return _set(abi::OCCUPIED_BY, power); }
  Provinces Fleets() const { return _set(abi::FLEETS); }
  /// The centres that a power owns.
  Provinces Centres(Power power) const { return _set(abi::CENTRES_OF, power); }
  /// NOBODY if it is neutral, or no centre.
  Power Owner(Location province) const { return Power(abi::stallmanite_position_owner(this, province)); }
  /// The power that owns 18 centres, or NOBODY.
  Power Solo() const { return Power(abi::stallmanite_position_solo(this)); }
  /// Whether this phase has anything for a power to order.
  bool HasTurn(Power power) const { return abi::stallmanite_position_has_turn(this, power); }

  /// The units that must retreat or disband in this phase.
  std::vector<Unit> Dislodged() const {
    auto fill = [&](abi::Room out) { return abi::stallmanite_position_dislodged(this, out); };
    return abi::listed<std::vector<Unit>>(4, fill);
  }
  /// Where a dislodged unit may go.
  Provinces Retreats(Unit unit) const { return _set(abi::RETREATS, unit._code()); }
  int BuildsDue(Power power) const { return abi::stallmanite_position_builds_due(this, power); }
  Provinces BuildSites(Power power) const { return _set(abi::BUILD_SITES, power); }
  int RemovalsDue(Power power) const { return abi::stallmanite_position_removals_due(this, power); }

  /// Every order that a unit may be given in this phase.
  std::vector<Order> LegalOrders(Unit unit) const {
    auto fill = [&](abi::Room out) {
      return abi::stallmanite_position_legal_orders(this, unit._code(), out);
    };
    return abi::listed<std::vector<Order>>(64, fill);
  }
  /// Every build open to a power. It may order BuildsDue of them, one to a province.
  std::vector<Order> LegalBuilds(Power power) const {
    auto fill = [&](abi::Room out) { return abi::stallmanite_position_legal_builds(this, power, out); };
    return abi::listed<std::vector<Order>>(8, fill);
  }
  /// Where the fleets now at sea could carry an army.
  Provinces ConvoyReach(Unit army) const { return _set(abi::CONVOY_REACH, army._code()); }
  /// Why an order is illegal, or an empty text.
  std::string Check(Order order) const {
    auto fill = [&](abi::Room out) { return abi::stallmanite_position_check(this, order._code(), out); };
    return abi::listed<std::string>(0, fill);
  }
  /// Reads an order as players write it, such as `Par-Bur`. What is no order is a bad call.
  Order Parse(const std::string &text, Power power) const {
    return abi::recast<Order>(abi::stallmanite_position_parse(this, text.data(), text.size(), power));
  }

  /// Plays this phase with every power's orders, and goes on to the next in which anyone has a turn.
  void Advance(const std::vector<Order> &orders) {
    abi::stallmanite_position_advance(this, {orders.data(), orders.size()});
  }
  /// As Advance, with a report on each order, then on what the rules ordered for the other units.
  std::vector<Report> Adjudicate(const std::vector<Order> &orders) {
    std::vector<Report> reports(orders.size() + YOR + 1);
    reports.resize(abi::stallmanite_position_adjudicate(this, {orders.data(), orders.size()},
                                                        {reports.data(), reports.size()}));
    return reports;
  }

  /// Adds a unit. One that cannot stand there is a bad call.
  void Place(Unit unit) { abi::stallmanite_position_place(this, unit._code(), nullptr); }
  void PlaceDislodged(Unit unit, Provinces retreats) {
    abi::stallmanite_position_place(this, unit._code(), &retreats);
  }
  void Remove(Location province) { abi::stallmanite_position_remove(this, province); }
  void SetOwner(Location centre, Power owner) { abi::stallmanite_position_set_owner(this, centre, owner); }
};

/// The power that this bot plays.
inline Power MyPower() { return Power(abi::board.power); }
/// The phase being played.
inline Phase GetPhase() { return {abi::board.year, Stage(abi::board.stage)}; }
/// How many phases have been played, with or without this power.
inline int Turn() { return abi::board.turn; }
/// The game ends after this year's autumn, unless a power wins sooner.
inline int LastYear() { return abi::board.last_year; }
/// Every power's legal orders in the last movement phase, then the retreats and builds since.
inline std::vector<Report> RecentOrders() {
  std::vector<Report> reports;
  for (int index = 0; index < abi::board.report_count; index++)
    reports.push_back(abi::recast<Report>(abi::board.reports[index]));
  return reports;
}
/// One report for each unit of the last movement phase.
inline std::vector<Report> LastMovement() {
  std::vector<Report> reports = RecentOrders();
  while (!reports.empty() && !Phase{0, reports.back().stage}.IsMovement()) reports.pop_back();
  return reports;
}
/// Gives an order. A later one for the same unit replaces it.
inline void Give(Order order) { abi::give(order._code()); }
inline void Give(const std::string &text) { Give(Position::Now().Parse(text, MyPower())); }

}  // namespace stallmanite

#endif
