// Steps last turn's model with what really happened, and expects this turn's game.
#include <cassert>

#include "stallmanite_model.h"

using namespace stallmanite;

State last, now;
int action, delivered, events;

extern "C" void IaMain() {
  now = State::Now();
  if (Turn() > 0) {
    int actions[4] = {};
    actions[Color()] = action;
    State plain = last;
    plain.Step(action);
    auto entrance = [](int player, int) { return now.GetPlayer(player).entrance; };
    last.Step(actions, entrance, [](Event event) {
      events |= 1 << event.kind;
      if (event.kind == DELIVERED && event.player == Color()) delivered += event.score;
    });
    assert(last.Turn() == Turn() && last.Round() == Round() && last.NewThrow() == NewThrow());
    assert(last.TimeLeft() == TimeLeft() && !last.IsOver());
    assert(last.Score() == Score() && plain.Score() == Score() && delivered == Score());
    assert(last.GetPlayer().beam.x == PlayerPos().x && last.GetPlayer().beam.y == PlayerPos().y);
    assert(last.NumPacket() == Global_NumPacket());
    for (int index = 0; index < last.NumPacket(); index++) {
      Packet foreseen = last.GetPacket(index);
      packet real = Global_GetPacket(index);
      assert(foreseen.pos.x == real.pos.x && foreseen.pos.y == real.pos.y);
      assert(foreseen.score == real.score && foreseen.direction == real.direction);
    }
    for (int cell = 0; cell < 2 * TERRAIN_SIZE * TERRAIN_SIZE; cell++) {
      vector pos = Vector(cell / 2 % TERRAIN_SIZE, cell / 2 / TERRAIN_SIZE);
      assert(last.RollingFloor(pos, cell % 2) == GlobalRollingFloor(pos, cell % 2));
    }
    plain.RetainPackets([](Packet packet) { return packet.id == now.GetPacket(0).id; });
    assert(plain.NumPacket() == (now.NumPacket() > 0));
  }
  last = now;
  Act(action = Random(6));
  if (Turn() == 399) printf("events %d", events);
}
