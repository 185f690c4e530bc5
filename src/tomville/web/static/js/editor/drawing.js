// A pet's drawing, as `pets drawing` gives it and `pets save` takes it.

import { CLEAR, doubled, frameOf, halved, sizeOf } from "./grid.js";

/** @import { Frame } from "./grid.js" */
/** @typedef {Record<string, Frame[]>} Poses Those that are drawn, always with `standing`. */
/** @typedef {{palette: Record<string, string>, blocks: Poses, fine: Poses | null}} Drawing */
/** @typedef {"blocks" | "fine"} Resolution */

/** When each plays. */
export const POSES = {
  standing: "waits",
  walking: "goes somewhere",
  typing: "works",
  reading: "reads",
  running: "runs a command",
  jumping: "needs you",
  sleeping: "has long been idle",
};
export const PLACES = { blocks: "Terminal", fine: "Browser" };
export const RESOLUTIONS = /** @type {Resolution[]} */ (Object.keys(PLACES));
export const AGENT = "agent";
export const MOST = { width: 32, height: 64, frames: 64 };

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/** @type {Record<string, string>} */
const STAND_INS = { reading: "typing", running: "typing", typing: "walking" };
const PAINT_BOX = [
  "#ffc552",
  "#de8a2e",
  "#7d4628",
  "#20182e",
  "#fff8ee",
  "#ff8fa8",
  "#e8485c",
  "#6fd25c",
  "#5b9bd5",
];

/** @returns {Drawing} */
export function blank() {
  const empty = { palette: {}, blocks: { standing: [frameOf(8, 8, () => CLEAR)] }, fine: null };
  return [...PAINT_BOX, AGENT].reduce(withColour, empty);
}

/**
 * Unchanged if it has the colour, or no letter is left.
 * @param {Drawing} drawing
 * @param {string} colour
 * @returns {Drawing}
 */
export function withColour(drawing, colour) {
  const letter = [...LETTERS].find((each) => !(each in drawing.palette));
  if (!letter || letterOf(drawing, colour)) return drawing;
  return { ...drawing, palette: { ...drawing.palette, [letter]: colour } };
}

/**
 * @param {Drawing} drawing
 * @param {string} colour
 */
export function letterOf(drawing, colour) {
  return Object.keys(drawing.palette).find((letter) => drawing.palette[letter] === colour);
}

/**
 * The pose that plays in place of this one: itself, if it is drawn.
 * @param {Poses} poses
 * @param {string} pose
 * @returns {string}
 */
export function playedFor(poses, pose) {
  return pose in poses ? pose : playedFor(poses, STAND_INS[pose] ?? "standing");
}

/**
 * @param {Poses} poses
 * @param {string} pose
 */
export function loopOf(poses, pose) {
  const played = playedFor(poses, pose);
  return played === pose || played !== "standing" ? poses[played] : poses.standing.slice(0, 1);
}

/**
 * @param {Poses} poses
 * @param {(frame: Frame) => Frame} change
 * @returns {Poses}
 */
export function eachFrame(poses, change) {
  return Object.fromEntries(Object.entries(poses).map(([pose, loop]) => [pose, loop.map(change)]));
}

/**
 * Without a fine drawing, the browser shows the terminal's.
 * @param {Drawing} drawing
 * @param {Resolution} resolution
 */
export function shownAt(drawing, resolution) {
  return drawing[resolution] ?? drawing.blocks;
}

/** @param {Poses} poses */
export function frameCount(poses) {
  return Object.values(poses).flat().length;
}

/**
 * Null if that would be past the limit of a sprite file.
 * @param {Drawing} drawing
 */
export function blocksDoubled({ blocks }) {
  const { width, height } = sizeOf(blocks.standing[0]);
  return 2 * width <= MOST.width && 2 * height <= MOST.height ? eachFrame(blocks, doubled) : null;
}

/**
 * The drawing in which this resolution shows what the other has.
 * @param {Drawing} drawing
 * @param {Resolution} resolution
 * @returns {Drawing}
 */
export function following(drawing, resolution) {
  if (resolution === "fine" || !drawing.fine) return { ...drawing, fine: null };
  return { ...drawing, blocks: eachFrame(drawing.fine, halved) };
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}
