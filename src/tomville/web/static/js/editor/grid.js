// What can be done to one frame. A frame is never altered: each function gives another.

/** @typedef {string[]} Frame Rows of palette letters. */
/** @typedef {{x: number, y: number}} Point */

export const CLEAR = ".";

/** @param {Frame} frame */
export function sizeOf(frame) {
  return { width: frame[0].length, height: frame.length };
}

/**
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => string | undefined} letterAt
 * @returns {Frame}
 */
export function frameOf(width, height, letterAt) {
  const row = (/** @type {number} */ y) =>
    Array.from({ length: width }, (_, x) => letterAt(x, y) ?? CLEAR).join("");
  return Array.from({ length: height }, (_, y) => row(y));
}

/**
 * @param {Frame} frame
 * @param {Point[]} points Those outside the frame are passed over.
 * @param {string} letter
 */
export function painted(frame, points, letter) {
  const places = new Set(points.map(({ x, y }) => `${x} ${y}`));
  return frameOf(frame[0].length, frame.length, (x, y) => (places.has(`${x} ${y}`) ? letter : frame[y][x]));
}

/**
 * A quick stroke skips pixels between two reports of the pointer.
 * @param {Point} from
 * @param {Point} to
 */
export function line(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
  return Array.from({ length: steps + 1 }, (_, step) => ({
    x: Math.round(from.x + ((to.x - from.x) * step) / steps),
    y: Math.round(from.y + ((to.y - from.y) * step) / steps),
  }));
}

/**
 * The pixels of one colour that join this one side by side.
 * @param {Frame} frame
 * @param {Point} start
 */
export function patchAt(frame, start) {
  const found = new Map([[`${start.x} ${start.y}`, start]]);
  for (const { x, y } of found.values()) {
    const beside = [-1, 1].flatMap((step) => [
      { x: x + step, y },
      { x, y: y + step },
    ]);
    for (const next of beside) {
      if (frame[next.y]?.[next.x] === frame[start.y][start.x]) found.set(`${next.x} ${next.y}`, next);
    }
  }
  return [...found.values()];
}

/** @param {Frame} frame */
export function flipped(frame) {
  return frame.map((row) => [...row].reverse().join(""));
}

/**
 * What leaves at one edge comes back at the other, so nothing is lost.
 * @param {Frame} frame
 * @param {Point} by
 */
export function shifted(frame, by) {
  const { width, height } = sizeOf(frame);
  return frameOf(width, height, (x, y) => frame[(y - by.y + height) % height][(x - by.x + width) % width]);
}

/**
 * The pet stays in the middle, with its feet on the floor.
 * @param {Frame} frame
 * @param {{width: number, height: number}} size
 */
export function resized(frame, { width, height }) {
  const [left, top] = [Math.trunc((frame[0].length - width) / 2), frame.length - height];
  return frameOf(width, height, (x, y) => frame[y + top]?.[x + left]);
}

/** @param {Frame} frame */
export function doubled(frame) {
  return frameOf(2 * frame[0].length, 2 * frame.length, (x, y) => frame[y >> 1][x >> 1]);
}

/**
 * Each four pixels become the colour that most of them have.
 * @param {Frame} frame
 */
export function halved(frame) {
  return frameOf(Math.ceil(frame[0].length / 2), Math.ceil(frame.length / 2), (x, y) => {
    const four = frame.slice(2 * y, 2 * y + 2).flatMap((row) => [...row.slice(2 * x, 2 * x + 2)]);
    const inked = four.filter((letter) => letter !== CLEAR);
    const times = (/** @type {string} */ letter) => inked.filter((each) => each === letter).length;
    return inked.length > 1 ? inked.toSorted((a, b) => times(b) - times(a))[0] : CLEAR;
  });
}
