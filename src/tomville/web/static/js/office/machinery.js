// What changes in the room besides the pets: branches, belts, the door, the fish, monitors and the post.

/** @import { Motion } from "./motion.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Box, Fittings, Picture, Scene, Traveller } from "./records.js" */

import { grown } from "./pen.js";
import { TILE } from "./records.js";

export const BELT_SECONDS = 0.1;
// Up, right, down and left, as the bits of a track's `ways`: the half of its tile that each crosses.
const ARMS = [
  { x: 1, y: 0, width: 1, height: 2 },
  { x: 1, y: 1, width: 3, height: 1 },
  { x: 1, y: 1, width: 1, height: 3 },
  { x: 0, y: 1, width: 2, height: 1 },
];

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {Motion} motion
 */
export function drawMachinery(pen, { room, fittings, scene }, motion) {
  const { props, door, beat } = room;
  /** They rest while the team does. */
  const count = (/** @type {number} */ seconds) => (scene.asleep ? 0 : motion.count(seconds));
  drawTracks(pen, fittings.tracks);
  for (const belt of scene.belts) {
    const name = belt.runs ? "belt-running" : "belt-stopped";
    for (let x = 0; x < belt.width; x += props.strips[name].width) {
      pen.sprite(props, name, count(BELT_SECONDS), { x: belt.x + x, y: belt.y, width: belt.width - x });
    }
  }
  if (scene.door_open) pen.sprite(props, door.sprite, 0, door);
  for (const loop of room.loops) pen.sprite(props, loop.sprite, count(beat), loop);
  // Offset by the desk's place, so that neighbours do not scroll in step.
  for (const screen of scene.screens) pen.sprite(props, screen.sprite, count(beat) + screen.x / 2, screen);
}

/**
 * Envelopes and pages fly over their shadows, and a phone hops along.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Motion} motion
 */
export function drawTravellers(pen, { travellers }, motion) {
  for (const traveller of travellers) {
    const { x, y, width, height } = travellerBox(pen, traveller, motion);
    const foot = { x: x + width / 2, y: y + height };
    const bob = Math.abs(Math.sin(motion.covered(traveller.whose) * 0.6)) * 2;
    const name = spriteOf(pen, traveller);
    pen.faintly(0.3, () => pen.prop("shadow-small", 0, { ...foot, y: foot.y + 2 }));
    pen.prop(name, motion.count(pen.room.beat / 2), {
      ...foot,
      y: foot.y + 1 - (bob < 0.4 ? 0 : Math.round(bob)),
    });
  }
}

/**
 * It stands on its tile, and may be larger.
 * @param {Pen} pen
 * @param {Traveller} traveller
 * @param {Motion} motion
 * @returns {Box}
 */
export function travellerBox(pen, traveller, motion) {
  const { x, y } = motion.corner(traveller.whose);
  const { width, height } = pen.room.props.strips[spriteOf(pen, traveller)];
  return { x: x + (TILE - width) / 2, y: y + TILE - height, width, height };
}

/**
 * @param {Pen} pen
 * @param {Traveller} traveller
 */
function spriteOf({ room }, { sprite }) {
  return room.roomy || sprite === "page" ? sprite : `${sprite}-small`;
}

/**
 * @param {Pen} pen
 * @param {Fittings["tracks"]} tracks
 */
function drawTracks(pen, tracks) {
  const pieces = tracks.flatMap(({ x, y, ways, colour }) => {
    const arms = ARMS.filter((_, bit) => (ways >> bit) & 1);
    // An end or a fork is a commit.
    const knot = arms.length === 2 ? [] : [{ x: 0, y: 0, width: 3, height: 3 }];
    return [...arms, ...knot].map((box) => ({ ...box, x: x + box.x, y: y + box.y, colour }));
  });
  for (const piece of pieces) pen.fill(grown(piece, pen.hair), pen.room.colours.shadow);
  for (const piece of pieces) pen.fill(piece, piece.colour);
}
