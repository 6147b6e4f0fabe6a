// Dives on any wreck that it happens upon, and otherwise wanders.
import { random } from "stallmanite";

/** @typedef {{x: number, y: number, gold: number}} Thing */

/** @param {{you: number, boats: Thing[][], wrecks: Thing[]}} view */
export function play({ you, boats, wrecks }) {
  return boats[you].map(({ x, y, gold }) =>
    gold < 12 && wrecks.some((wreck) => wreck.x === x && wreck.y === y) ? "dive" : "NESW"[random(4)],
  );
}
