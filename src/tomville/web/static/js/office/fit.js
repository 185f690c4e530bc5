// How large a room suits the space. A pixel of the art is always a whole number of the screen's.

import { TILE } from "./records.js";

const [FEWEST_COLUMNS, FEWEST_ROWS] = [22, 15];
const [MOST_COLUMNS, MOST_ROWS] = [120, 80];
const TILES_FOR_A_SMALL_TEAM = 1750;
const SMALL_TEAM = 5;
const TILES_FOR_EACH_MORE = 85;
const MOST_DESKS = 24;
// In CSS pixels. Letters are about three of the art's high, and any smaller could not be read.
const SMALLEST_PIXEL = 3;
// In tiles, below the room's last row.
const FRONT_WALL = 0.5;

/**
 * @param {number} width In the screen's pixels, as is the height.
 * @param {number} height
 * @param {number} agents
 * @returns {{columns: number, rows: number}} In tiles.
 */
export function roomFor(width, height, agents) {
  if (!width || !height) return { columns: 0, rows: 0 };
  const [across, down] = [width / TILE, height / TILE];
  const more = Math.max(0, Math.min(agents, MOST_DESKS) - SMALL_TEAM);
  const wanted = Math.max(
    Math.floor(Math.sqrt((across * down) / (TILES_FOR_A_SMALL_TEAM + more * TILES_FOR_EACH_MORE))),
    Math.round(SMALLEST_PIXEL * devicePixelRatio),
    Math.ceil(Math.max(across / MOST_COLUMNS, down / MOST_ROWS)),
  );
  const scale = Math.min(wanted, scaleFor(across, down, FEWEST_COLUMNS, FEWEST_ROWS + FRONT_WALL));
  return { columns: Math.floor(across / scale), rows: Math.floor(down / scale - FRONT_WALL) };
}

/**
 * The largest at which the art fits.
 * @param {number} width
 * @param {number} height
 * @param {number} artWidth
 * @param {number} artHeight
 */
export function scaleFor(width, height, artWidth, artHeight) {
  return Math.max(1, Math.floor(Math.min(width / artWidth, height / artHeight)));
}
