// All that is written in the room, and the small things that a terminal writes and a browser can draw.

/** @import { Motion } from "./motion.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Box, Label } from "./records.js" */

import { grown } from "./pen.js";
import { BREATH_SECONDS } from "./pets.js";
import { TILE } from "./records.js";

const CELL = 2;
const TAIL = 3;
/** @type {Record<string, string | undefined>} */
const MARKS = { alarm: "alert", question: "question", tick: "tick", snore: "zzz" };
/** @type {Record<string, string | undefined>} */
const MAIL = { mail: "envelope-small", pile: "mail-pile-small" };

/**
 * @param {Pen} pen
 * @param {Label} label At its place in the room.
 * @param {Motion} motion
 * @param {Box} [owner] The pet or the phone that it belongs to.
 */
export function drawLabel(pen, label, motion, owner) {
  const { kind, x, y, width, height } = label;
  const [mark, mail] = [MARKS[kind], MAIL[kind]];
  const foot = { x: x + width / 2, y: y + height };
  const isLarge = owner && owner.width > 2 * TILE;
  if (mail) return pen.prop(mail, 0, { ...foot, x: foot.x - 1 });
  if (kind === "envelope") return pen.prop(isLarge ? "envelope" : "envelope-small", 0, foot);
  if (mark && owner && isLarge) {
    const outward = Math.sign(foot.x - owner.x - owner.width / 2) * (kind === "snore" ? 2 : 1);
    return pen.prop(mark, motion.count(kind === "snore" ? BREATH_SECONDS : pen.room.beat), {
      ...foot,
      x: foot.x + outward,
    });
  }
  if (kind === "parcel") pen.prop(pen.room.parcel, 0, foot);
  if (kind === "speech") return drawBubble(pen, clearOf(pen.snug(label, CELL), owner), owner);
  if (kind === "thought") drawThought(pen, pen.snug(label, CELL / 2));
  else if (label.ground) drawChip(pen, label, label.ground);
  const text = kind === "snore" && motion.count(BREATH_SECONDS) % 2 ? "zZ" : label.text;
  pen.text(text.trim(), label, label, label.ground || label.text === text.trim() ? "center" : "left");
}

/**
 * The cards on the wall. One may have several lines.
 * @param {Pen} pen
 * @param {Label[]} notes
 */
export function drawNotes(pen, notes) {
  const { hair } = pen;
  for (const card of new Set(notes.map((note) => note.whose))) {
    const lines = notes.filter((note) => note.whose === card);
    const paper = { ...lines[0], height: lines.length * TILE - hair };
    if (paper.ground) {
      pen.faintly(0.5, () =>
        pen.fill({ ...paper, x: paper.x + hair, y: paper.y + hair }, pen.room.colours.shadow),
      );
      pen.fill(paper, paper.ground);
    }
    for (const [at, line] of lines.entries()) {
      // Away from the paper's upper and lower edges.
      const y = line.y + (at < lines.length - 1 ? hair : -hair) / 2;
      const margin = line.text.startsWith(" ") ? CELL / 2 : 0;
      pen.text(line.text.trim(), { ...grown(line, -margin, 0), y }, line, "left");
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Label} label
 * @param {string} ground
 */
function drawChip(pen, label, ground) {
  const { hair } = pen;
  const { ink, paper } = pen.room.colours;
  pen.chip(grown(label, hair), ink);
  pen.chip(label, ground);
  if (label.kind === "plate" || label.kind === "card") {
    const edge = { ...grown(label, -hair), height: hair };
    pen.faintly(0.3, () => pen.fill({ ...edge, y: label.y }, paper));
    pen.faintly(0.25, () => pen.fill({ ...edge, y: label.y + label.height - hair }, ink));
  }
}

/**
 * @param {Pen} pen
 * @param {Label} label
 */
function drawThought(pen, label) {
  const { hair } = pen;
  pen.faintly(0.55, () => pen.chip(grown(label, hair), label.colour));
  pen.chip(label, label.ground ?? pen.room.colours.ink);
}

/**
 * @param {Pen} pen
 * @param {Label} label
 * @param {Box} [speaker]
 */
function drawBubble(pen, label, speaker) {
  const { hair } = pen;
  const { ink, paper, shadow } = pen.room.colours;
  // Roomier than a chip, but not upward, where a name may be.
  const body = { ...label, height: label.height + hair };
  const tail = speaker ? tailOf(body, speaker, 2 * hair) : [];
  pen.faintly(0.4, () => pen.chip({ ...grown(body, hair), y: body.y + hair }, shadow));
  for (const step of tail) pen.fill(grown(step, hair), ink);
  pen.chip(grown(body, hair), ink);
  pen.chip(body, label.ground ?? paper);
  for (const step of tail) pen.fill(step, label.ground ?? paper);
  pen.text(label.text.trim(), body, label, "center");
}

/**
 * A phone or a walker may be larger than the room that it was given. Its bubble then rises above it.
 * @param {Label} bubble
 * @param {Box} [speaker]
 */
function clearOf(bubble, speaker) {
  if (!speaker) return bubble;
  const isBeside = bubble.x >= speaker.x + speaker.width || speaker.x >= bubble.x + bubble.width;
  const isLevel = bubble.y < speaker.y + speaker.height && speaker.y + 1 < bubble.y + bubble.height;
  return isLevel && !isBeside ? { ...bubble, y: speaker.y - bubble.height - TAIL } : bubble;
}

/**
 * Three steps that narrow toward the speaker, from the side that faces it.
 * @param {Box} bubble
 * @param {Box} speaker
 * @param {number} step
 * @returns {Box[]}
 */
function tailOf({ x, y, width, height }, speaker, step) {
  const middle = Math.max(x + 3, Math.min(speaker.x + speaker.width / 2, x + width - 3));
  const isAbove = y + height / 2 < speaker.y;
  const isBelow = y + height / 2 > speaker.y + speaker.height;
  return [0, 1, 2].map((at) => {
    const [out, across] = [at * step, (3 - at) * step];
    if (isAbove || isBelow) {
      return {
        x: middle - step,
        y: isAbove ? y + height + out : y - out - step,
        width: across,
        height: step,
      };
    }
    const left = speaker.x < x ? x - out - step : x + width + out;
    return { x: left, y: y + height - step - across, width: step, height: across };
  });
}
