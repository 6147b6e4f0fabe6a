// A first bot: it walks to the nearest belt that points the wrong way, and reverses it.
//
// Packets come in at the bottom of your zone and score by leaving it on the right.
// They are lost if they leave by the top or the left.
import { conveyor } from "stallmanite";

const { Direction, Pos, Rgb } = conveyor;
const WHITE = Rgb(255, 255, 255);

/** @param {conveyor.Pos} cell */
function pointsWrong(cell) {
  const direction = conveyor.belt(cell);
  return direction === Direction.LEFT || (direction === Direction.TOP && cell.y === 0);
}

/** The belt to reverse next. Start improving here. */
function chooseBelt() {
  const beam = conveyor.beam();
  const size = conveyor.localSize();
  let best = null;
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const cell = { x, y };
      if (!pointsWrong(cell)) continue;
      if (best === null || Pos.distance(beam, cell) < Pos.distance(beam, best)) best = cell;
    }
  }
  return best;
}

/** Called once a turn, to pick one action. */
export function play() {
  const target = chooseBelt();
  if (target === null) return;
  conveyor.mark(target, WHITE); // Outlined in the viewer, for you alone.

  const beam = conveyor.beam();
  if (beam.x < target.x) conveyor.moveBeam(Direction.RIGHT);
  else if (beam.x > target.x) conveyor.moveBeam(Direction.LEFT);
  else if (beam.y < target.y) conveyor.moveBeam(Direction.BOTTOM);
  else if (beam.y > target.y) conveyor.moveBeam(Direction.TOP);
  else conveyor.reverse();
}
