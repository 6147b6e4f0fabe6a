// Looking ahead in the conveyor game, with the referee's own rules.
//
//     stallmanite::State state = stallmanite::State::Now();
//     state.Step(stallmanite::REVERSE);
//     for (int turn = 0; turn < 9; turn++) state.Step();
//     int score = state.Score();
//
// Packets and belts are global here. A player's beam and its moves are local to its seat.
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef STALLMANITE_MODEL_H
#define STALLMANITE_MODEL_H

#include "ia_user.h"

// How the calls reach the rules. The API itself follows this namespace.
namespace stallmanite { namespace abi {

struct State;
extern "C" {
State *stallmanite_state_of(const View *view);
State *stallmanite_state_clone(const State *state);
void stallmanite_state_assign(State *state, const State *source);
void stallmanite_state_free(State *state);
void stallmanite_state_step(State *state, const int *actions, int (*chance)(void *, int, int),
                            void *chance_closure, void (*observe)(void *, const void *),
                            void *observe_closure);
void stallmanite_state_retain(State *state, int (*keep)(void *, const void *), void *closure);
int stallmanite_state_turn(const State *state);
int stallmanite_state_round(const State *state);
int stallmanite_state_next_throw(const State *state);
int stallmanite_state_time_left(const State *state);
int stallmanite_state_is_over(const State *state);
void stallmanite_state_player(const State *state, int seat, void *out);
int stallmanite_state_packet_count(const State *state);
void stallmanite_state_packet(const State *state, int index, void *out);
int stallmanite_state_belt(const State *state, int x, int y, int active);
}

}}  // namespace stallmanite::abi

namespace ia_ = stallmanite::abi;

namespace stallmanite {

/// What a seat does with its turn.
const int PASS = 0, REVERSE = 1, MOVE_RIGHT = 2, MOVE_TOP = 3, MOVE_LEFT = 4, MOVE_BOTTOM = 5;
/// The action that moves the beam in a local direction.
inline int Move(int direction) { return abi::is_direction(direction) ? 2 + direction : PASS; }
/// Takes one of those actions in the real game.
inline void Act(int action) { abi::act(action); }

struct Packet {
  vector pos;
  int score;      ///< What delivering it earns.
  int direction;  ///< Where it goes next.
  int id;         ///< A number that stays with it. A merge keeps the older.
};

struct Player {
  vector beam;   ///< Local; (-1, -1) for an empty seat.
  int entrance;  ///< The local x of the linked belt that runs into its zone.
  int score, delivered, dropped;
  int owed;  ///< Packets that the factory has yet to throw for it.
};

/// The kinds of Event.
const int REVERSED = 0, DROPPED = 1, BOUNCED = 2, DELIVERED = 3, MERGED = 4, THROWN = 5;

/// Something that happened in a step. What its kind lacks is -1, or a score of 0.
struct Event {
  int kind;
  int packet;  ///< Its id.
  int player;
  vector pos;
  int score;
  int into;  ///< The id of the packet that it merged into.
};

/// A copy of the game. Assigning one to another allocates nothing.
class State {
  abi::State *_state;
  explicit State(abi::State *state) : _state(state) {}
  template <class Chance>
  static int _ask(void *chance, int player, int n) {
    return (*static_cast<Chance *>(chance))(player, n);
  }

 public:
  /// The game as it stands at the start of this turn.
  static State Now() { return State(abi::stallmanite_state_of(&abi::view)); }
  State() : State(Now()) {}
  State(const State &other) : _state(abi::stallmanite_state_clone(other._state)) {}
  State(State &&other) noexcept : _state(other._state) { other._state = nullptr; }
  ~State() { abi::stallmanite_state_free(_state); }
  State &operator=(const State &other) {
    if (!_state) _state = abi::stallmanite_state_clone(other._state);
    else if (this != &other) abi::stallmanite_state_assign(_state, other._state);
    return *this;
  }
  State &operator=(State &&other) noexcept {
    std::swap(_state, other._state);
    return *this;
  }

  /// Plays a turn in which you take this action and the others pass. New entrances are the middle one.
  void Step(int action = PASS) {
    int actions[4] = {};
    actions[Color()] = action;
    Step(actions);
  }
  /// Plays a turn with an action for each colour.
  void Step(const int (&actions)[4]) {
    abi::stallmanite_state_step(_state, actions, nullptr, nullptr, nullptr, nullptr);
  }
  /// The same, and `chance(player, n)` guesses each new entrance, from 0 to n - 1.
  template <class Chance>
  void Step(const int (&actions)[4], Chance chance) {
    abi::stallmanite_state_step(_state, actions, _ask<Chance>, &chance, nullptr, nullptr);
  }
  /// The same, and `observe(event)` is told each Event. Neither may use this state.
  template <class Chance, class Observe>
  void Step(const int (&actions)[4], Chance chance, Observe observe) {
    auto tell = [](void *observe, const void *event) {
      (*static_cast<Observe *>(observe))(*static_cast<const Event *>(event));
    };
    abi::stallmanite_state_step(_state, actions, _ask<Chance>, &chance, tell, &observe);
  }
  /// Forgets the packets for which `keep(packet)` is false, which makes steps cheaper.
  template <class Keep>
  void RetainPackets(Keep keep) {
    auto ask = [](void *keep, const void *packet) -> int {
      return (*static_cast<Keep *>(keep))(*static_cast<const Packet *>(packet));
    };
    abi::stallmanite_state_retain(_state, ask, &keep);
  }

  int Turn() const { return abi::stallmanite_state_turn(_state); }
  int Round() const { return abi::stallmanite_state_round(_state); }
  int NewThrow() const { return abi::stallmanite_state_next_throw(_state); }
  int TimeLeft() const { return abi::stallmanite_state_time_left(_state); }
  bool IsOver() const { return abi::stallmanite_state_is_over(_state); }
  /// A colour's beam, entrance and counts. No such colour is a bad call.
  Player GetPlayer(int player = SELF) const {
    Player found;
    const int seat = abi::seat_of(player, "State::GetPlayer(%): there is no such colour");
    abi::stallmanite_state_player(_state, seat, &found);
    return found;
  }
  int Score(int player = SELF) const { return GetPlayer(player).score; }
  /// How many packets are on the whole board.
  int NumPacket() const { return abi::stallmanite_state_packet_count(_state); }
  /// One of those, from 0, oldest first. An index out of range is a bad call.
  Packet GetPacket(int index) const {
    Packet found;
    abi::stallmanite_state_packet(_state, index, &found);
    return found;
  }
  /// As GlobalRollingFloor.
  int RollingFloor(vector pos, bool active = true) const {
    return abi::stallmanite_state_belt(_state, pos.x, pos.y, active);
  }
};

}  // namespace stallmanite

#endif
