// Modules to upload.

import { readFileSync } from "node:fs";
import path from "node:path";

import { root } from "./browser.js";

export const house = (name, game = "conveyor") => readFileSync(path.join(root, "bots/wasm", game, `${name}.wasm`));

// Just enough of the binary format for modules whose sections are under 128 bytes.
const sized = (bytes) => [bytes.length, ...bytes];
const text = (string) => sized([...Buffer.from(string)]);
const section = (id, ...items) => [id, ...sized([items.length, ...items.flat()])];
const constant = (value) => [0x41, value];
const [I32, CALL, DROP, UNREACHABLE, END] = [0x7f, 0x10, 0x1a, 0x00, 0x0b];

/** A bot that prints `line` and then crashes, every turn. */
export function crasher(line) {
  const printed = [...Buffer.from(line)];
  const turn = [...[1, 0, 1, 8].flatMap(constant), CALL, 0, DROP, UNREACHABLE, END];
  const memory = [12, 0, 0, 0, printed.length, 0, 0, 0, 0, 0, 0, 0, ...printed];
  return Buffer.from([
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(1, [0x60, 4, I32, I32, I32, I32, 1, I32], [0x60, 0, 0]),
    ...section(2, [...text("wasi_snapshot_preview1"), ...text("fd_write"), 0, 0]),
    ...section(3, [1]),
    ...section(5, [0, 1]),
    ...section(7, [...text("memory"), 2, 0], [...text("IaMain"), 0, 1]),
    ...section(10, sized([0, ...turn])),
    ...section(11, [0, ...constant(0), END, ...sized(memory)]),
  ]);
}
