import { random } from "stallmanite";

/** @param {{ stones: number }} view */
export function play(view) {
  return 1 + random(Math.min(3, view.stones));
}
