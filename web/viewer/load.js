/** The server answered, but not with what was asked for. */
export class Refused extends Error {
  /**
   * @param {number} status
   * @param {import("./words.js").Cause} [why] if it said
   */
  constructor(status, why) {
    super(why?.message);
    this.status = status;
    this.why = why;
  }
}

/** The frames stop short or make no sense. */
export class Damaged extends Error {}

/**
 * @param {string | URL} url
 * @param {AbortSignal} signal
 */
export async function download(url, signal) {
  const response = await fetch(url, { signal });
  if (response.ok) return response;
  const type = response.headers.get("Content-Type") ?? "";
  if (type.startsWith("application/json")) throw new Refused(response.status, (await response.json()).error);
  const message = type.startsWith("text/plain") && (await response.text());
  throw new Refused(response.status, message ? { message } : undefined);
}

/**
 * Splits what `stallmanite_viewer::frames` wrote: two lengths, a JSON header and a binary body.
 * @param {ArrayBuffer} buffer
 */
export function unpack(buffer) {
  try {
    const [headerLength, bodyLength] = [0, 4].map((at) => new DataView(buffer).getUint32(at, true));
    const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, headerLength)));
    return { header, body: new Uint8Array(buffer, 8 + headerLength, bodyLength) };
  } catch (cause) {
    throw new Damaged("", { cause });
  }
}
