// Boots a runtime, and writes a module that starts from the memory this left:
//
//   node snapshot.mjs LINKED.wasm BOOT_INPUT OUTPUT.wasm
//
// The host it boots in has no files, clock or chance, so the same input gives the same bytes.
import { readFileSync, writeFileSync } from "node:fs";

const [MEMORY, EXPORT, DATA, DATA_COUNT] = [5, 7, 11, 12];
const [SUCCESS, EBADF, ENOENT, ENOSYS] = [0, 8, 44, 52];
const ROOT = 3;
/** Used up by booting. */
const BOOT_EXPORTS = ["_initialize", "script_boot"];
/** Zeros that end a data segment. A module may have 100,000 segments. */
const GAP = 256;

/** @param {number} n */
function unsigned(n) {
  const bytes = [];
  for (; n > 127; n >>>= 7) bytes.push((n & 127) | 128);
  return Buffer.from([...bytes, n]);
}

/** An address, for `i32.const`. @param {number} n */
function signed(n) {
  const bytes = [];
  for (; n > 63; n >>>= 7) bytes.push((n & 127) | 128);
  return Buffer.from([...bytes, n]);
}

/** @param {Buffer[]} items */
const vector = (items) => Buffer.concat([unsigned(items.length), ...items]);

class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    for (let n = 0, shift = 0; ; shift += 7) {
      const byte = this.bytes.readUInt8(this.at++);
      n |= (byte & 127) << shift;
      if (byte < 128) return n;
    }
  }

  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

/** The memory after booting, with nothing left on the stack. @param {Buffer} linked @param {Buffer} input */
function boot(linked, input) {
  const memory = () => Buffer.from(exports.memory.buffer);
  /** @param {number} at @param {number} length */
  const zero = (at, length) => (memory().fill(0, at, at + length), SUCCESS);
  /** @param {number} at @param {number} length */
  const print = (at, length) => process.stderr.write(memory().toString("utf8", at, at + length));
  /** @type {Record<string, (...parameters: number[]) => unknown>} */
  const host = {
    clock_res_get: (_clock, at) => zero(at, 8),
    clock_time_get: (_clock, _precision, at) => zero(at, 8),
    environ_sizes_get: (count, size) => zero(count, 4) + zero(size, 4),
    fd_fdstat_get: () => EBADF,
    fd_filestat_get: () => EBADF,
    // libc notes the open folders once, here. The sandbox has one: the root, called "/".
    fd_prestat_get: (fd, at) => (fd === ROOT ? (zero(at, 8), memory().writeUInt32LE(1, at + 4), SUCCESS) : EBADF),
    fd_prestat_dir_name: (_fd, at) => (memory().write("/", at), SUCCESS),
    path_filestat_get: () => ENOENT,
    path_open: () => ENOENT,
    fd_write: (_fd, buffers, count, written) => {
      let total = 0;
      for (let at = buffers; at < buffers + 8 * count; at += 8) {
        print(memory().readUInt32LE(at), memory().readUInt32LE(at + 4));
        total += memory().readUInt32LE(at + 4);
      }
      memory().writeUInt32LE(total, written);
      return SUCCESS;
    },
    log: print,
    random_get: zero,
  };
  const module = new WebAssembly.Module(new Uint8Array(linked));
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    const refuse = () => {
      if (from.startsWith("wasi") && name !== "proc_exit") return ENOSYS;
      throw new Error(`booting called ${from}.${name}`);
    };
    (imports[from] ??= {})[name] = host[name] ?? refuse;
  }
  /** @type {any} */
  const exports = new WebAssembly.Instance(module, imports).exports;
  exports._initialize();
  const at = exports.script_allocate(input.length);
  input.copy(memory(), at);
  exports.script_boot(at, input.length);
  return memory().fill(0, 0, exports.__global_base.value);
}

/** @param {Buffer} memory */
function segments(memory) {
  const found = [];
  for (let start = 0; start < memory.length; start++) {
    if (memory[start] === 0) continue;
    let end = start;
    for (let at = start; at < Math.min(end + GAP, memory.length); at++) {
      if (memory[at] !== 0) end = at + 1;
    }
    const [ACTIVE, I32_CONST, END] = [0, 0x41, 0x0b];
    const offset = [Buffer.from([ACTIVE, I32_CONST]), signed(start), Buffer.from([END])];
    found.push(Buffer.concat([...offset, unsigned(end - start), memory.subarray(start, end)]));
    start = end;
  }
  return vector(found);
}

/** @param {Buffer} section */
function withoutBootExports(section) {
  const reader = new Reader(section);
  const kept = [];
  for (let left = reader.number(); left > 0; left--) {
    const [start, name] = [reader.at, reader.sized().toString(), reader.number(), reader.number()];
    if (!BOOT_EXPORTS.includes(name)) kept.push(section.subarray(start, reader.at));
  }
  return vector(kept);
}

const [linkedPath, inputPath, outputPath] = process.argv.slice(2);
const linked = readFileSync(linkedPath);
const memory = boot(linked, readFileSync(inputPath));
const reader = new Reader(linked.subarray(8));
/** @type {Buffer[]} */
const output = [linked.subarray(0, 8)];
while (reader.at < reader.bytes.length) {
  const id = reader.number();
  let section = reader.sized();
  if (id === DATA_COUNT) continue;
  if (id === MEMORY) section = vector([Buffer.from([0, ...unsigned(memory.length >> 16)])]);
  if (id === EXPORT) section = withoutBootExports(section);
  if (id === DATA) section = segments(memory);
  output.push(unsigned(id), unsigned(section.length), section);
}
writeFileSync(outputPath, Buffer.concat(output));
