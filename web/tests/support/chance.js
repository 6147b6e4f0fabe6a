// Seeded choices, for tests that must be repeatable.

import { createHash } from "node:crypto";

export function chance(seed) {
  let draws = 0;
  const below = (limit) => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (list) => list[below(list.length)] };
}
