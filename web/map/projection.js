import { geoAzimuthalEqualArea } from "d3-geo";

export const WIDTH = 2400;
export const HEIGHT = 2200;

const flatten = geoAzimuthalEqualArea().rotate([-11, -49]).scale(1).translate([0, 0]);
/** Radians from the centre at which the lens has lost about a third of its power. */
const LENS = 0.2;
const SCALE = 4250;
const CENTRE = [1030, 1310];

/**
 * Map coordinates. A lens enlarges central Europe, whose provinces are small and crowded.
 * @param {number[]} place longitude and latitude
 * @returns {number[]}
 */
export function project(place) {
  const [x, y] = flatten(place);
  const radius = Math.hypot(x, y) || 1e-9;
  const zoom = (SCALE * LENS * Math.asinh(radius / LENS)) / radius;
  return [CENTRE[0] + x * zoom, CENTRE[1] + y * zoom];
}

/** @param {string} text as in geography.js */
export function places(text) {
  return text.split(" ").map((pair) => project(pair.split(",").map(Number)));
}
