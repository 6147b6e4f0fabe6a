// `console`, which writes to the turn's log.
/* exported inspect, log */

const DEEPEST = 4;

/**
 * A value as Node.js would show it, on one line.
 * @param {any} value
 * @param {unknown[]} outer
 * @returns {string}
 */
function inspect(value, outer = []) {
  if (typeof value === "string") return `'${JSON.stringify(value).slice(1, -1)}'`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[Function: ${value.name || "(anonymous)"}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Date) return value.toJSON();
  if (outer.includes(value)) return "[Circular]";
  if (outer.length > DEEPEST) return Array.isArray(value) ? "[Array]" : "[Object]";
  /** @param {unknown} part */
  const show = (part) => inspect(part, [...outer, value]);
  /** @param {string} open @param {string[]} parts @param {string} close */
  const within = (open, parts, close) => [open, parts.join(", "), close].join(parts.length ? " " : "");
  const type = value.constructor?.name ?? "Object";
  if (Array.isArray(value)) return within("[", Array.from(value, show), "]");
  if (value instanceof Set) return within(`Set(${value.size}) {`, Array.from(value, show), "}");
  if (value instanceof Map) {
    const pairs = Array.from(value, ([key, item]) => `${show(key)} => ${show(item)}`);
    return within(`Map(${value.size}) {`, pairs, "}");
  }
  if (ArrayBuffer.isView(value)) return within(`${type} [`, Object.values(value).map(show), "]");
  const fields = Object.entries(value).map(([key, item]) => `${key}: ${show(item)}`);
  return within(type === "Object" ? "{" : `${type} {`, fields, "}");
}

/** @param {unknown} value */
const plain = (value) => (typeof value === "string" ? value : inspect(value));

/** @param {unknown[]} values */
function log(...values) {
  const [first] = values;
  if (values.length > 1 && typeof first === "string" && first.includes("%")) {
    values[0] = first.replace(/%([%sdifoOjc])/g, (whole, kind) => {
      if (kind === "%") return "%";
      if (values.length < 2) return whole;
      const [value] = values.splice(1, 1);
      if (kind === "c") return "";
      return kind === "i" ? String(Math.trunc(Number(value))) : plain(value);
    });
  }
  native.log(`${values.map(plain).join(" ")}\n`);
}

/** @param {unknown} holds @param {unknown[]} values */
function logUnless(holds, ...values) {
  if (!holds) log("Assertion failed", ...values);
}

/** @type {Map<string, number>[]} */
const [timers, counts] = [new Map(), new Map()];

/** @param {string} label @param {unknown[]} values */
function timeLog(label = "default", ...values) {
  const start = timers.get(label);
  if (start === undefined) log(`No such label '${label}' for console.time()`);
  else log(`${label}: ${(performance.now() - start).toFixed(3)}ms`, ...values);
}

Object.assign(globalThis, {
  console: {
    ...Object.fromEntries(["log", "info", "debug", "warn", "error", "dir", "table", "trace"].map((name) => [name, log])),
    assert: logUnless,
    time: (label = "default") => void timers.set(label, performance.now()),
    timeLog,
    timeEnd: (label = "default") => (timeLog(label), void timers.delete(label)),
    count: (label = "default") => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
    countReset: (label = "default") => void counts.delete(label),
    group: log,
    groupCollapsed: log,
    groupEnd() {},
    clear() {},
  },
});
