// Sets a line in the room's pixel letters.

import { GLYPHS } from "./glyphs.js";

/** @typedef {{path: Path2D, width: number}} Line In dots. */

// From the top. Tails hang below the capitals, so it is lower than their middle.
export const MIDDLE_DOT = 3.9;
const MOST_KEPT = 1000;

/** @type {Map<string, Line | null>} */
const lines = new Map();

/**
 * Null if one of its characters has no glyph.
 * @param {string} text
 */
export function lineOf(text) {
  if (lines.size > MOST_KEPT) lines.clear();
  if (!lines.has(text)) lines.set(text, set(text));
  return lines.get(text);
}

/** @param {string} text */
function set(text) {
  const path = new Path2D();
  let left = 0;
  for (const character of text) {
    const rows = GLYPHS[character]?.split(" ");
    if (!rows) return null;
    for (const [y, row] of rows.entries()) {
      for (const run of row.matchAll(/#+/g)) path.rect(left + run.index, y, run[0].length, 1);
    }
    left += Math.max(...rows.map((row) => row.length)) + 1;
  }
  return { path, width: left - 1 };
}
