// Calls to the REST interface, made with the browser's session.

import { inLocalTime } from "../scripts/times.js";
import { parted } from "./changes.js";
import { contestPath, readSetup, say, setup } from "./page.js";

/** A request that has had no answer for this many milliseconds is taken for lost. */
const PATIENCE = 40_000;
/** Files are given the time that they take at this many bytes a millisecond, besides. */
const SLOWEST = 50;

/** A refusal in the page's language. Its status is 0 when the server did not answer. */
export class Failure extends Error {
  /**
   * @param {number} status
   * @param {{code?: string, message?: string, field?: string}} [cause]
   */
  constructor(status, { code = "", message = say("unreachable"), field = "" } = {}) {
    super(status === 401 ? say("signed-out") : inLocalTime(message));
    this.status = status;
    this.code = code;
    this.field = field;
  }

  /** Whether the same request may well succeed later. */
  get passing() {
    return this.status === 0 || this.status >= 500;
  }

  /** Whether the server will never take what was sent. */
  get final() {
    return this.status === 413 || this.status === 422;
  }
}

/**
 * For a request that the editor can do without.
 * @param {unknown} error
 */
export function tolerate(error) {
  if (!(error instanceof Failure)) throw error;
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/**
 * Waits for work, but only so long. It goes on afterwards.
 * @param {number} milliseconds
 * @param {Promise<unknown>} work
 */
export function atMost(milliseconds, work) {
  return Promise.race([work, sleep(milliseconds)]);
}

/**
 * @param {string} method
 * @param {string} route
 * @param {FormData | object} [content]
 * @returns {Promise<any>} the answer's JSON. It throws only a Failure.
 */
export async function call(method, route, content) {
  try {
    return await send(method, route, content);
  } catch (error) {
    if (!(error instanceof Failure)) throw new Failure(0);
    if (error.code !== "forged") throw error;
    if (await renewToken()) return call(method, route, content);
    throw new Failure(401);
  }
}

/**
 * @param {string} method
 * @param {string} route
 * @param {FormData | object} [content]
 */
async function send(method, route, content) {
  const body = content instanceof FormData ? content : JSON.stringify(content);
  const sent = content instanceof FormData ? [...content.values()] : [];
  const bytes = sent.reduce((sum, value) => sum + (value instanceof Blob ? value.size : 0), 0);
  const signal = AbortSignal.timeout(PATIENCE + Math.round(bytes / SLOWEST));
  const options = { method, body, headers: { "X-CSRF-Token": setup.csrf }, signal };
  const response = await fetch(`/api/v1${route}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Failure(response.status, answer.error);
  return answer;
}

/** Signing in again in another tab changes the token. Another account's is never taken up. */
async function renewToken() {
  const page = await fetch(`${contestPath}/editor`).then(
    (response) => response.text(),
    () => "",
  );
  const fresh = readSetup(new DOMParser().parseFromString(page, "text/html"));
  if (fresh?.login !== setup.login || fresh.csrf === setup.csrf) return false;
  setup.csrf = fresh.csrf;
  return true;
}

/**
 * Asks until the answer is final, and waits out a network that is away.
 * @param {() => Promise<any>} ask
 * @param {(answer: any) => boolean} isFinal
 * @param {number} pause in milliseconds
 * @param {() => void} [away] called each time that the server does not answer
 */
export async function follow(ask, isFinal, pause, away) {
  for (;;) {
    let wait = pause;
    try {
      const answer = await ask();
      if (isFinal(answer)) return answer;
    } catch (error) {
      if (!(/** @type {Failure} */ (error).passing)) throw error;
      away?.();
      wait = 2000;
    }
    await sleep(wait);
  }
}

/**
 * A file's content. It throws only a Failure.
 * @param {string} address
 */
export async function fetchBytes(address) {
  try {
    const response = await fetch(address, { headers: { "X-CSRF-Token": setup.csrf } });
    if (!response.ok) throw new Failure(response.status, (await response.json()).error);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0);
  }
}

/**
 * The form of a run or a hand-in. It only names the data files, which the server has.
 * @param {import("./page.js").BotFile[]} files
 */
export function sourceForm(files) {
  const form = new FormData();
  form.set("draft", JSON.stringify(parted(files)));
  return form;
}
