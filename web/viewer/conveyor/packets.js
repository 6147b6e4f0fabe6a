// Packets, and the traces that deliveries, falls, bounces and reversals leave for a moment.
import { circle, cross, ease, strokeCased, write } from "../canvas.js";
import { mix } from "../theme.js";
import { BLACK, WHITE } from "./floor.js";
import { Fate, STEPS } from "./frames.js";

/** @import { Frame, Packet } from "./frames.js" */
/** @import { Stage } from "./show.js" */

/** A trace has faded this many turns after its own began. */
export const TRACE_TURNS = 5;
/** A packet glows hotter from each of these values. */
const HEATS = /** @type {const} */ ([
  [200, "#ff8ad8"],
  [80, "#ffa14d"],
  [40, "#ffd45e"],
  [20, "#fff0b8"],
  [0, "#f4f6fa"],
]);

/**
 * The centre of the cell that lies `distance` ahead of a packet, in pixels.
 * @param {Packet} packet
 * @param {number} distance
 * @param {number} cell
 */
function ahead({ x, y, heading }, distance, cell) {
  return [x, y].map((at, axis) => (at + 0.5 + STEPS[heading][axis] * distance) * cell);
}

/**
 * @param {Stage} stage
 * @param {Packet} packet
 * @param {number} distance how far ahead of its cell it is
 * @param {number} scale
 * @param {number} spin in radians
 */
function drawCrate({ context, cell, theme }, packet, distance, scale = 1, spin = 0) {
  const [x, y] = ahead(packet, distance, cell);
  const half = cell * 0.33;
  context.save();
  context.translate(x, y);
  context.scale(scale, scale);
  const facing = (-packet.heading * Math.PI) / 2;
  context.rotate(spin + facing);
  // A nose shows where it goes next, which is often not where its belt now points.
  const corners = [
    [-1, -1],
    [0.88, -1],
    [1.36, 0],
    [0.88, 1],
    [-1, 1],
  ];
  context.beginPath();
  for (const [u, v] of corners) context.lineTo(u * half, v * half);
  context.closePath();
  Object.assign(context, { strokeStyle: BLACK, lineWidth: cell * 0.1, lineJoin: "round" });
  context.stroke();
  context.fillStyle = HEATS.find(([least]) => packet.value >= least)?.[1] ?? WHITE;
  context.fill();
  context.rotate(-facing);
  write(context, `${packet.value}`, 0, 0, { size: cell * 0.42, font: theme.font, colour: BLACK, room: half * 1.8 });
  context.restore();
}

/**
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {number} progress through its turn
 */
export function drawPackets(stage, frame, progress) {
  for (const packet of frame.packets) {
    if (packet.fate === Fate.Bounces) drawCrate(stage, packet, 0.55 * (1 - Math.abs(1 - 2 * progress)));
    else if (packet.fate === Fate.Merges) drawCrate(stage, packet, progress, 1 - 0.5 * ease(progress, 0.5, 1));
    else drawCrate(stage, packet, progress);
  }
}

/**
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {number} age turns since that frame's began
 */
export function drawTraces(stage, frame, age) {
  const { context, cell, layout, theme } = stage;
  const since = age - 1;
  context.save();
  context.lineCap = "round";
  for (const beam of frame.beams) {
    if (beam?.reverses && age > 0)
      ripple(
        stage,
        [beam.x, beam.y].map((at) => (at + 0.5) * cell),
        age / 2,
        WHITE,
      );
  }
  for (const packet of frame.packets) {
    if (packet.fate === Fate.Moves) continue;
    const [x, y] = ahead(packet, 1, cell);
    if (packet.fate === Fate.Bounces && age > 0.4 && age < 2) spark(stage, x, y, (age - 0.4) / 1.6);
    if (since < 0) continue;
    if (packet.fate === Fate.Merges) ripple(stage, [x, y], since / 2, theme.token("accent"));
    if (packet.fate === Fate.Falls) {
      context.globalAlpha = 1 - ease(since, -0.6, 1.5);
      drawCrate(stage, packet, 1 + 0.1 * since, 1 - ease(since, 0, 1.6), since);
      // On the very edge that it went over, clear of the border's writing.
      const [edgeX, edgeY] = ahead(packet, 0.55, cell);
      context.globalAlpha = 1 - ease(age, 2, TRACE_TURNS);
      cross(context, edgeX, edgeY, cell * 0.13);
      strokeCased(context, "#ff5147", cell * 0.085, BLACK);
    }
    if (packet.fate === Fate.Scores) {
      const colour = mix(theme.seat(layout.seats[packet.seat]), WHITE, 0.35);
      ripple(stage, [x, y], since / 2, colour);
      context.globalAlpha = 1 - ease(age, TRACE_TURNS - 1.5, TRACE_TURNS);
      write(context, `+${packet.value}`, x, y - cell * (0.62 + 0.14 * since), {
        size: cell * 0.56,
        font: theme.font,
        colour,
        halo: BLACK,
      });
    }
  }
  context.restore();
}

/**
 * @param {Stage} stage
 * @param {number[]} centre
 * @param {number} life from 0 to 1, after which it is gone
 * @param {string} colour
 */
function ripple({ context, cell }, [x, y], life, colour) {
  if (life >= 1) return;
  circle(context, x, y, cell * (0.52 + 0.3 * life));
  Object.assign(context, { globalAlpha: 1 - life, strokeStyle: colour, lineWidth: cell * 0.07 });
  context.stroke();
}

/**
 * @param {Stage} stage
 * @param {number} x
 * @param {number} y
 * @param {number} life from 0 to 1
 */
function spark({ context, cell }, x, y, life) {
  context.beginPath();
  for (let ray = 0; ray < 8; ray++) {
    const [u, v] = [Math.cos, Math.sin].map((part) => part((ray * Math.PI) / 4) * cell);
    context.moveTo(x + u * (0.08 + 0.25 * life), y + v * (0.08 + 0.25 * life));
    context.lineTo(x + u * (0.26 + 0.2 * life), y + v * (0.26 + 0.2 * life));
  }
  Object.assign(context, { globalAlpha: 1 - life * life, strokeStyle: WHITE, lineWidth: cell * 0.055 });
  context.stroke();
}
