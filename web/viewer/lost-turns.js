/**
 * How many of the ascending `frames` come before `frame`.
 * @param {number[]} frames
 * @param {number} frame
 */
export function countBefore(frames, frame) {
  let [low, high] = [0, frames.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frames[middle] < frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The frames in which a seat lost its turn, ascending.
 * @param {import("./types.js").Seat} seat
 */
export function lostFrames(seat) {
  return Object.values(seat.lost)
    .flat()
    .sort((a, b) => a - b);
}

/**
 * Why a seat lost the turn of this frame, if it did.
 * @param {import("./types.js").Seat} seat
 * @param {number} frame
 */
export function lostReason(seat, frame) {
  return Object.entries(seat.lost).find(([, frames]) => frames[countBefore(frames, frame)] === frame)?.[0];
}
