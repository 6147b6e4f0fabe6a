// Makes `Math.random` something that can be rewound. It must be loaded before the rules.

const draw = Math.random;
/** @type {number[]} what has been drawn since the last draw that counts */
const tape = [];
let read = 0;

Math.random = () => (tape[read++] ??= draw());

/** Returns whether anything was drawn, which will now be drawn again. */
export function rewind() {
  const drew = read > 0;
  read = 0;
  return drew;
}

/** Makes the draws so far count. */
export function keep() {
  tape.splice(0, read);
  read = 0;
}
