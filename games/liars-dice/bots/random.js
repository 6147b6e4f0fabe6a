// Calls one time in three, and otherwise raises the count by one.
import { random } from "stallmanite";

/** @param {{ counts: number[], bids: { count: number }[] }} view */
export function play({ counts, bids }) {
  const count = 1 + (bids.at(-1)?.count ?? 0);
  const total = counts.reduce((sum, dice) => sum + dice);
  if (count > total || (count > 1 && random(3) === 0)) return "call";
  return { count, face: 2 + random(5) };
}
