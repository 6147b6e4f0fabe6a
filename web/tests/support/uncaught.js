// An uncaught error in any page fails the test that is running, whether or not that test looks for one.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";

const uncaught = [];
const inTest = process.argv[1].endsWith(".test.js");

/** Gives the errors so far, and forgives them. For a test that causes one on purpose. */
export function takeUncaught() {
  return uncaught.splice(0);
}

export function noteUncaught(error) {
  if (!inTest) throw error;
  uncaught.push(error.stack || String(error));
}

if (inTest) {
  for (const hook of [afterEach, after]) hook(() => assert.deepEqual(takeUncaught(), [], "a page threw"));
}
