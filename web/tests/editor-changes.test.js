// Following lines and undoing steps, on random drafts. No browser is needed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { followLine, takeBack } from "../editor/changes.js";
import { chance } from "./support/chance.js";

const SEEDS = Array.from({ length: 500 }, (_, seed) => seed);
const linesOf = (files) => files.flatMap(({ text }) => text.split("\n"));

/** Makes edits in which every new line but a blank one is unlike all others. */
function writer(seed) {
  const { below, pick } = chance(seed);
  let made = 0;
  const line = () => (below(4) === 0 ? "" : `line ${made++}`);
  const text = (old = "") => {
    const lines = old.split("\n");
    for (let edits = below(4); edits > 0; edits--) lines.splice(below(lines.length + 1), below(3), ...Array.from({ length: below(5) }, line));
    return lines.join("\n");
  };
  const files = (old) => {
    const kept = old.filter((_, at) => at === 0 || below(4) > 0).map((file) => ({ ...file, text: text(file.text) }));
    const path = pick(["a.py", "A.py", "b.py", "c.py"]);
    return kept.some((file) => file.path.toLowerCase() === path.toLowerCase()) ? kept : [...kept, { path, text: text() }];
  };
  return { text, files, pick };
}

test("an undo brings back every line that the step took, and keeps every line written since", () => {
  for (const seed of SEEDS) {
    const { files, pick } = writer(seed);
    const before = files(files([{ path: "bot.py", text: "" }]));
    const after = pick([files(before), files([{ path: "other.py", text: "" }])]);
    const now = files(after);
    assert.deepEqual(takeBack(before, after, after), before, `seed ${seed}`);

    const undone = takeBack(before, after, now);
    const wanted = [...linesOf(before), ...linesOf(now)].filter((line) => line && !linesOf(after).includes(line));
    assert.deepEqual(wanted.filter((line) => !linesOf(undone).includes(line)), [], `seed ${seed}`);
    assert.equal(undone[0].path, "bot.py");
    assert.equal(new Set(undone.map(({ path }) => path.toLowerCase())).size, undone.length);
  }
});

test("a line is followed to where it is now, and one that is gone to some line that is there", () => {
  for (const seed of SEEDS) {
    const { text } = writer(seed);
    const before = text(text(text()));
    const now = text(before);
    const lines = now.split("\n");
    for (const [at, line] of before.split("\n").entries()) {
      const found = lines[followLine(before, now, at + 1) - 1];
      assert.notEqual(found, undefined, `seed ${seed}`);
      if (line && lines.includes(line)) assert.equal(found, line, `seed ${seed}`);
    }
  }
  assert.equal(followLine("a\nx = 1 / 0\nb", "a\nprint(y)\nx = 1 / y\nb", 2), 3);
});
