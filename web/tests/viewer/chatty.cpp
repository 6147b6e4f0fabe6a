// Logs and draws in every turn, and crashes in turns 7 and 30.
#include <cstdio>

#include "ia_user.h"

extern "C" void IaMain() {
  printf("turn %d: %d packets\n", Turn(), NumPacket());
  stallmanite::GlobalMark(Vector(1, 1), "", 0xFF00FF);
  stallmanite::Mark(PlayerPos(), "beam");
  ActionMove(Random(4));
  if (Turn() == 7 || Turn() == 30) __builtin_trap();
}
