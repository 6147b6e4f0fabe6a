// Builds the module "stallmanite" from the bridge's list of types and calls.
/* global inspect, log */
/* exported common, games, sdkOf */

/** @type {Record<string, any>} */
const common = { log };
/** @type {Record<string, any>} */
const games = {};

/** @param {string} name */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @param {string} path @returns {Record<string, any>} */
const moduleAt = (path) => (path ? path.split(".").reduce((at, name) => (at[name] ??= {}), games) : common);

/** Adds a property that listing an object skips. @param {object} to @param {string} name @param {unknown} value */
const addQuietly = (to, name, value) => Object.defineProperty(to, name, { value, writable: true, configurable: true });

/** @param {string} name @param {string} shape @param {string[]} parts @returns {any} */
function makeType(name, shape, parts) {
  if (shape === "enumeration") return Object.fromEntries(parts.map((part, number) => [part, number]));
  /** It needs no `new`. @param {unknown[]} values */
  function make(...values) {
    if (shape === "class") throw new TypeError(`a ${name} comes from the SDK, or from clone()`);
    const record = Object.create(make.prototype);
    for (let i = 0; i < parts.length; i++) record[parts[i]] = values[i];
    return record;
  }
  return addQuietly(make, "name", name);
}

function buildSdk() {
  const [described, calls, constants] = native.describe();
  /** @type {Record<string, any>} */
  const types = {};
  described.forEach(([path, name, shape, parts], index) => {
    const type = (types[name] = moduleAt(path)[name] = makeType(name, shape, parts));
    if (type.prototype) native.setType(index, type.prototype, ...parts);
  });
  for (const [owner, snakeName, parameters, address] of calls) {
    const [name, type] = [camelCase(snakeName), types[owner]];
    /** @param {boolean} isMethod */
    const make = (isMethod) => native.makeFunction(address, name, parameters.length, isMethod);
    // A number or a plain object has no methods, so each is a function of its type as well.
    if (!type) moduleAt(owner)[name] = make(false);
    else if (name !== "toString") addQuietly(type, name, make(false));
    if (type?.prototype && parameters[0] === "this") addQuietly(type.prototype, name, make(true));
  }
  for (const [path, name, value] of constants) moduleAt(path)[name] = Object.freeze(value);
  native.setConverters(
    (value) => (Symbol.iterator in value ? [...value] : undefined),
    (value) => (value instanceof Map ? [...value] : Object.entries(value)).flat(),
    (value) => inspect(value),
  );
  addQuietly(Math, "random", native.random);
  addQuietly(globalThis, "structuredClone", native.structuredClone);
}

buildSdk();

/** What the module exports in a game. @param {string} game Its ABI, a slash and its name. */
function sdkOf(game) {
  const [abi] = game.split("/");
  return abi in games ? { ...common, [abi]: games[abi] } : common;
}
