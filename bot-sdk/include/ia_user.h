// The IA API of Stallmanite's conveyor game. Include it, define
//
//     extern "C" void IaMain() { ... }
//
// and run `stallmanite play yourbot.cpp`. IaMain is called once a turn and picks one action.
//
// Positions and directions are local unless a name says Global: whatever your colour, packets come
// in from below your zone, score by leaving it on the right, and fall off at the top and the left.
// A "bad call" loses the turn. Globals last until a turn is lost; saved values last the whole game.
// stallmanite_model.h adds the game's own rules, to look ahead with.
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef STALLMANITE_IA_USER_H
#define STALLMANITE_IA_USER_H

#include <stdio.h>
#include <stdlib.h>
#include <string>

using std::string;

/// A cell: x grows to the right and y downwards.
struct vector {
  int x;
  int y;
};

struct packet {
  vector pos;
  int score;      ///< What delivering it earns.
  int direction;  ///< Where it goes next, whichever way the belt under it now points.
};

const int RED = 0, BLUE = 1, GREEN = 2, YELLOW = 3, UNCOLOR = -1, SELF = -2;
const int RIGHT = 0, TOP = 1, LEFT = 2, BOTTOM = 3, NOTHING = -1;
const int BORDER_SIZE = 1, MIDDLE_SIZE = 2;
/// The most that LOCAL_SIZE and TERRAIN_SIZE can be: use these to size arrays.
const int MAX_LOCAL_SIZE = 9, MAX_TERRAIN_SIZE = 22;

extern "C" void IaMain();

// How the calls reach the referee. The API itself follows this namespace.
namespace stallmanite { namespace abi {

#define STALLMANITE_IMPORT(from, name) __attribute__((import_module(from), import_name(name)))
#define STALLMANITE_COMMON(name) STALLMANITE_IMPORT("stallmanite_v1", name)
#define STALLMANITE_CONVEYOR(name) STALLMANITE_IMPORT("stallmanite_conveyor_v1", name)
STALLMANITE_COMMON("random") int draw(int max);
STALLMANITE_COMMON("save_int") void save_int(const char *name, int size, int value);
STALLMANITE_COMMON("recover_int") long long recover_int(const char *name, int size);
STALLMANITE_COMMON("save_tab") void save_tab(const char *name, int size, const int *tab, int count);
STALLMANITE_COMMON("recover_tab") int recover_tab(const char *name, int size, int *out, int room);
STALLMANITE_COMMON("fuel_left") long long fuel_left();
STALLMANITE_COMMON("bank_left") long long bank_left();
STALLMANITE_COMMON("param") double param(const char *name, int size, double otherwise);
STALLMANITE_COMMON("bad_call") __attribute__((noreturn)) void bad_call(const char *text, int size);
STALLMANITE_COMMON("panic") __attribute__((noreturn)) void panic(const char *text, int size);
STALLMANITE_CONVEYOR("watch") void watch(void *buffer, int capacity);
STALLMANITE_CONVEYOR("act") void act(int code);
STALLMANITE_CONVEYOR("mark") void mark(int x, int y, int colour, const char *text, int size);
#undef STALLMANITE_CONVEYOR
#undef STALLMANITE_COMMON
#undef STALLMANITE_IMPORT

struct Player {
  unsigned char occupied, x, y, entrance;
  int score, delivered, dropped, owed;
};

struct Packet {
  unsigned char x, y, direction, seat;
  int value, id;
};

const int MAX_PACKETS = 400;

// The referee fills this in before each turn, so that a query is only a read.
struct View {
  int seat, local_size, max_time, max_round, throw_intervals[256];
  int turn, round, time_left, next_throw, thrown, packet_count;
  Player players[4];
  unsigned char belts[MAX_TERRAIN_SIZE][MAX_TERRAIN_SIZE];
  Packet packets[MAX_PACKETS];
};
static_assert(sizeof(View) == 6428, "the view's layout is part of the ABI");

// What RecoverTab hands out: the integers follow this header.
struct Copy {
  Copy *older;
  int turn;
};

struct Memo {
  int terrain_size;
  int listed_until;  // `local` holds for turns before this one.
  int local_count;
  const Packet *local[(MAX_LOCAL_SIZE + 1) * (MAX_LOCAL_SIZE + 1)];
  Copy *copies;
};

// Weak, so that several source files share one of each.
__attribute__((weak)) View view;
__attribute__((weak)) Memo memo;

// Runs before the bot's own constructors, which may already read the sizes.
__attribute__((constructor(101))) static void start() {
  watch(&view, sizeof view);
  memo.terrain_size = 2 * (BORDER_SIZE + view.local_size) + MIDDLE_SIZE;
  // Buffered, an unfinished line would land in a later turn's log, or vanish in a crash.
  setvbuf(stdout, 0, _IONBF, 0);
}

// Each % in `text` stands for the next number. snprintf would add 15 kB to every bot.
__attribute__((noreturn, noinline, cold)) inline void refuse(const char *text, int a, int b = 0) {
  char message[128];
  char *const end = message + sizeof message, *at = end;
  int pending = 0;
  for (const char *c = text; *c; c++) pending += *c == '%';
  for (const char *c = text + __builtin_strlen(text); c != text;) {
    if (*--c != '%') {
      *--at = *c;
      continue;
    }
    const int number = --pending ? b : a;
    unsigned rest = number < 0 ? 0u - number : number;
    do *--at = '0' + rest % 10; while (rest /= 10);
    if (number < 0) *--at = '-';
  }
  bad_call(at, end - at);
}

inline int seat_of(int player, const char *refusal) {
  if (player == SELF) return view.seat;
  if (static_cast<unsigned>(player) > 3) refuse(refusal, player);
  return player;
}

inline bool is_direction(int direction) { return static_cast<unsigned>(direction) < 4; }

inline bool in_frame(vector local) {
  const unsigned size = view.local_size, x = local.x, y = local.y;
  return x <= size && y <= size && (x != size || y != size);
}

// Turns a cell clockwise about the board's centre. Unsigned, so that any input is defined.
inline vector turned(unsigned x, unsigned y, int quarters) {
  const unsigned last = memo.terrain_size - 1;
  if (quarters & 2) x = last - x, y = last - y;
  if (quarters & 1) return vector{static_cast<int>(last - y), static_cast<int>(x)};
  return vector{static_cast<int>(x), static_cast<int>(y)};
}

inline vector to_global(vector local, int seat) {
  const unsigned border = BORDER_SIZE;
  return turned(local.x + border, local.y + border, seat);
}

inline vector to_local(vector global) {
  const vector as_red = turned(global.x, global.y, -view.seat);
  const unsigned border = BORDER_SIZE;
  return vector{static_cast<int>(as_red.x - border), static_cast<int>(as_red.y - border)};
}

inline int belt_at(vector global) {
  const unsigned size = MAX_TERRAIN_SIZE, x = global.x, y = global.y;
  return x < size && y < size ? view.belts[y][x] : 0;
}

inline int belt_seat(int belt) { return belt >> 2 & 3; }
inline bool in_zone(int belt) { return (belt >> 4 & 3) == 1; }

inline int belt_direction(int belt, bool active) {
  if (active) return belt ? belt & 3 : NOTHING;
  if (!(belt & 64)) return NOTHING;
  if (in_zone(belt)) return (belt ^ 2) & 3;
  // A linked belt swaps local TOP and LEFT.
  return (TOP + LEFT - belt - 2 * belt_seat(belt)) & 3;
}

__attribute__((noinline)) inline void list_local_packets() {
  const Packet **out = memo.local;
  for (const Packet *p = view.packets, *end = p + view.packet_count; p != end; p++)
    if (p->seat == view.seat) *out++ = p;
  memo.local_count = out - memo.local;
  memo.listed_until = view.turn + 1;
}

inline int int_or_minus_one(const char *name, int size) {
  const long long value = recover_int(name, size);
  return value == static_cast<int>(value) ? static_cast<int>(value) : -1;
}

inline int *copy_of_tab(const char *name, int size) {
  while (memo.copies && memo.copies->turn != view.turn) {
    Copy *stale = memo.copies;
    memo.copies = stale->older;
    free(stale);
  }
  int none;
  const int count = recover_tab(name, size, &none, 0);
  if (count < 0) return 0;
  Copy *copy = static_cast<Copy *>(malloc(sizeof(Copy) + count * sizeof(int)));
  static const char full[] = "RecoverTab: no memory is left for the copy";
  if (!copy) panic(full, sizeof full - 1);
  *copy = Copy{memo.copies, view.turn};
  memo.copies = copy;
  int *values = reinterpret_cast<int *>(copy + 1);
  recover_tab(name, size, values, count);
  return values;
}

}}  // namespace stallmanite::abi

namespace ia_ = stallmanite::abi;

// ---- The contest's settings, known only once the game starts ----

static const int &MAX_ROUND = ia_::view.max_round;        ///< Rounds in the game.
static const int &MAX_TIME = ia_::view.max_time;          ///< Its length, in seconds of 4 turns.
static const int &LOCAL_SIZE = ia_::view.local_size;      ///< The width of a zone.
static const int &TERRAIN_SIZE = ia_::memo.terrain_size;  ///< The width of the board.

// ---- The game ----

inline vector Vector(int x, int y) { return vector{x, y}; }
/// Your own colour.
inline int Color() { return ia_::view.seat; }
/// The turn, from 0.
inline int Turn() { return ia_::view.turn; }
/// The round, from 1.
inline int Round() { return ia_::view.round; }
/// Seconds left on the game's clock.
inline int TimeLeft() { return ia_::view.time_left; }
/// Turns until the factory throws again; 0 when it does so at the end of this turn.
inline int NewThrow() { return ia_::view.next_throw; }
/// A number from 0 to max - 1, the same in every game on one seed. max < 1 is a bad call.
inline int Random(int max) { return ia_::draw(max); }
/// A colour's score; 0 for an empty seat. No such colour is a bad call.
inline int Score(int player = SELF) {
  return ia_::view.players[ia_::seat_of(player, "Score(%): there is no such colour")].score;
}

// ---- Local and global frames ----

/// The local cell, or (-1, -1) outside your zone and its two lanes.
inline vector Glob2Loc(vector glob) {
  const vector local = ia_::to_local(glob);
  return ia_::in_frame(local) ? local : Vector(-1, -1);
}
inline vector Loc2Glob(vector loc) { return ia_::to_global(loc, Color()); }
/// The local direction, or NOTHING for what is no direction.
inline int Glob2Loc(int direction) {
  return ia_::is_direction(direction) ? (direction + Color()) & 3 : NOTHING;
}
/// The global direction, or NOTHING for what is no direction.
inline int Loc2Glob(int direction) {
  return ia_::is_direction(direction) ? (direction - Color()) & 3 : NOTHING;
}

// ---- Your quarter ----

/// Where your beam is.
inline vector PlayerPos() {
  return Vector(ia_::view.players[Color()].x, ia_::view.players[Color()].y);
}
/// How many packets are in your zone and its two lanes.
inline int NumPacket() {
  if (Turn() >= ia_::memo.listed_until) ia_::list_local_packets();
  return ia_::memo.local_count;
}
/// One of those, from 0, oldest first. An index out of range is a bad call.
inline packet GetPacket(int pos) {
  if (static_cast<unsigned>(pos) >= static_cast<unsigned>(NumPacket()))
    ia_::refuse("GetPacket(%) is out of range: NumPacket() is %", pos, NumPacket());
  const ia_::Packet &p = *ia_::memo.local[pos];
  return packet{ia_::to_local(Vector(p.x, p.y)), p.value, (p.direction + Color()) & 3};
}
/// Where a belt points, or with active = false where it would point if reversed. NOTHING where
/// there is no belt, and for the inactive side of a one-way belt.
inline int RollingFloor(vector pos, bool active = true) {
  if (!ia_::in_frame(pos)) return NOTHING;
  const vector global = Loc2Glob(pos);
  return Glob2Loc(ia_::belt_direction(ia_::view.belts[global.y][global.x], active));
}

// ---- The whole board ----

inline int Global_NumPacket() { return ia_::view.packet_count; }
/// Any packet, from 0, oldest first. An index out of range is a bad call.
inline packet Global_GetPacket(int num) {
  const int count = Global_NumPacket();
  if (static_cast<unsigned>(num) >= static_cast<unsigned>(count))
    ia_::refuse("Global_GetPacket(%) is out of range: Global_NumPacket() is %", num, count);
  const ia_::Packet &p = ia_::view.packets[num];
  return packet{Vector(p.x, p.y), p.value, p.direction};
}
/// Where a colour's beam is; (-1, -1) for an empty seat. No such colour is a bad call.
inline vector Global_PlayerPos(int player = SELF) {
  const int seat = ia_::seat_of(player, "Global_PlayerPos(%): there is no such colour");
  const ia_::Player &p = ia_::view.players[seat];
  return p.occupied ? ia_::to_global(Vector(p.x, p.y), seat) : Vector(-1, -1);
}
inline int GlobalRollingFloor(vector pos, bool active = true) {
  return ia_::belt_direction(ia_::belt_at(pos), active);
}
/// The colour of the zone that holds a global cell, or UNCOLOR outside the four zones.
inline int Owner(vector pos) {
  const int belt = ia_::belt_at(pos);
  return ia_::in_zone(belt) ? ia_::belt_seat(belt) : UNCOLOR;
}

// ---- Actions: the last one called in a turn counts, and none is a pass ----

/// Moves your beam one cell. A move out of your zone wastes the turn.
inline void ActionMove(int direction) {
  ia_::act(ia_::is_direction(direction) ? 2 + direction : -1);
}
inline void ActionGlobalMove(int direction) { ActionMove(Glob2Loc(direction)); }
/// Reverses the belt under your beam. A packet already on it keeps its direction.
inline void ActionReverse() { ia_::act(1); }
inline void ActionPass() { ia_::act(0); }

// ---- Saved values: names of up to 64 bytes, and 1 MiB in all ----
// The `const char *` forms spare a literal name the fuel of becoming a string.

inline void SaveInt(string name, int value) { ia_::save_int(name.data(), name.size(), value); }
inline void SaveInt(const char *name, int value) {
  ia_::save_int(name, __builtin_strlen(name), value);
}
/// The saved integer, or -1 for a name never saved.
inline int RecoverInt(string name) { return ia_::int_or_minus_one(name.data(), name.size()); }
inline int RecoverInt(const char *name) {
  return ia_::int_or_minus_one(name, __builtin_strlen(name));
}
inline void SaveTab(string name, const int *tab, int length) {
  ia_::save_tab(name.data(), name.size(), tab, length);
}
inline void SaveTab(const char *name, const int *tab, int length) {
  ia_::save_tab(name, __builtin_strlen(name), tab, length);
}
/// A copy of the saved array that lasts until the turn ends, or null for a name never saved.
inline int *RecoverTab(string name) { return ia_::copy_of_tab(name.data(), name.size()); }
inline int *RecoverTab(const char *name) { return ia_::copy_of_tab(name, __builtin_strlen(name)); }

// ---- Beyond the 2005 API, in a namespace so that no old bot's names are taken ----

namespace stallmanite {

/// What is left of this turn's own fuel: about one unit for each WebAssembly instruction.
inline long long FuelLeft() { return abi::fuel_left(); }
/// The fuel left in the game's bank. A turn that has spent its own may draw three turns' worth.
inline long long BankLeft() { return abi::bank_left(); }
/// The number given with `--param NAME=VALUE`, or else `otherwise`, as in every contest.
inline double Param(const char *name, double otherwise) {
  return abi::param(name, __builtin_strlen(name), otherwise);
}
/// Writes on a global cell for this turn, or with no text outlines it. `colour` is 0xRRGGBB.
/// Only you see it, in the viewer.
inline void GlobalMark(vector pos, const string &text = string(), int colour = 0xFFFFFF) {
  abi::mark(pos.x, pos.y, colour, text.data(), text.size());
}
/// The same, on a local cell.
inline void Mark(vector pos, const string &text = string(), int colour = 0xFFFFFF) {
  GlobalMark(Loc2Glob(pos), text, colour);
}

}  // namespace stallmanite

#endif
