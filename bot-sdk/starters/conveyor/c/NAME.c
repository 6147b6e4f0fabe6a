// A first bot: it walks to the nearest belt that points the wrong way, and reverses it.
//
// Packets come in at the bottom of your zone and score by leaving it on the right.
// They are lost if they leave by the top or the left. ia_user.h describes every call.

#include "ia_user.h"

bool pointsWrong(vector cell) {
  int direction = RollingFloor(cell);
  return direction == LEFT || (direction == TOP && cell.y == 0);
}

int movesTo(vector cell) {
  vector beam = PlayerPos();
  return abs(cell.x - beam.x) + abs(cell.y - beam.y);
}

// The belt to reverse next, or (-1, -1) for none. Start improving here.
vector chooseBelt(void) {
  vector best = Vector(-1, -1);
  for (int y = 0; y < LOCAL_SIZE; y++) {
    for (int x = 0; x < LOCAL_SIZE; x++) {
      vector cell = Vector(x, y);
      if (pointsWrong(cell) && (best.x < 0 || movesTo(cell) < movesTo(best))) best = cell;
    }
  }
  return best;
}

// Called once a turn, to pick one action.
void IaMain(void) {
  vector target = chooseBelt();
  if (target.x < 0) return;
  Mark(target, "", 0xFFFFFF);  // Outlined in the viewer, for you alone.

  vector beam = PlayerPos();
  if (beam.x < target.x) ActionMove(RIGHT);
  else if (beam.x > target.x) ActionMove(LEFT);
  else if (beam.y < target.y) ActionMove(BOTTOM);
  else if (beam.y > target.y) ActionMove(TOP);
  else ActionReverse();
}
