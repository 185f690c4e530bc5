// The pets and their little helpers, and the mark round the selected one.

/** @import { Motion } from "./motion.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Box, Costume, Pet, Picture } from "./records.js" */

import { grown } from "./pen.js";
import { TILE } from "./records.js";

export const HOP_SECONDS = 0.1;
export const BREATH_SECONDS = 1;
// How high it is, through one hop and the pause after it.
const HOP = [0, 2, 3, 4, 3, 2, 0, 0];
const STEPS_A_TILE = 0.8;
const LARGE = 3 * TILE;

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {Pet[]} pets Each at its place in the room.
 * @param {Motion} motion
 */
export function drawPets(pen, { scene, cast }, pets, motion) {
  const helpers = scene.helpers.map((helper, at) => ({
    ...motion.place(helper, `helper ${at} ${helper.whose}`),
    pose: "walking",
    left: helper.x > 0,
    at_desk: false,
  }));
  pen.faintly(0.3, () => {
    for (const { x, y, width, height, at_desk, form } of [...pets, ...helpers]) {
      if (at_desk || form === "face") continue;
      pen.prop(width >= LARGE ? "shadow-large" : "shadow-small", 0, { x: x + width / 2, y: y + height + 1 });
    }
  });
  for (const [at, helper] of helpers.entries()) {
    drawPet(pen, helper, cast[helper.whose], motion.count(pen.room.beat / 2) + at);
  }
  for (const pet of pets) {
    const lift = pet.hops ? HOP[motion.count(HOP_SECONDS) % HOP.length] : 0;
    drawPet(pen, { ...pet, y: pet.y - lift }, cast[pet.whose], frameOf(pet, pen.room.beat, motion));
  }
}

/**
 * Four corners, which pulse.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Motion} motion
 */
export function drawSelection(pen, box, motion) {
  const { x, y, width, height } = grown(box, 1 + (motion.count(pen.room.beat) % 2));
  const arm = width >= LARGE ? 4 : 3;
  const strokes = [0, 1].flatMap((right) =>
    [0, 1].flatMap((low) => [
      { x: x + right * (width - arm), y: y + low * (height - 1), width: arm, height: 1 },
      { x: x + right * (width - 1), y: y + low * (height - arm), width: 1, height: arm },
    ]),
  );
  for (const stroke of strokes) pen.fill(grown(stroke, pen.hair), pen.room.colours.ink);
  for (const stroke of strokes) pen.fill(stroke, pen.room.colours.accent);
}

/**
 * @param {Pet} pet
 * @param {number} beat
 * @param {Motion} motion
 */
function frameOf({ pose, whose }, beat, motion) {
  if (pose === "walking") return motion.covered(whose) * STEPS_A_TILE;
  if (pose === "jumping") return motion.count(HOP_SECONDS) % HOP.length < HOP.length / 2 ? 1 : 0;
  // Out of step with the others, so that they do not all blink at once.
  const own = [...whose].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return own + motion.count(pose === "sleeping" ? BREATH_SECONDS : pose === "typing" ? beat / 2 : beat);
}

/**
 * @param {Pen} pen
 * @param {Pet} pet
 * @param {Costume | undefined} costume
 * @param {number} frame
 */
function drawPet(pen, pet, costume, frame) {
  if (!costume) return;
  if (pet.form !== "face") return pen.sprite(costume, `${pet.form} ${pet.pose}`, frame, pet, pet.left);
  // Where there is room for no more: a dot with two eyes.
  const { ink } = pen.room.colours;
  pen.chip(grown(pet, pen.hair), ink, 1);
  pen.chip(pet, costume.colour, 1);
  for (const x of [1 - pen.hair, 2 + pen.hair]) {
    pen.fill({ x: pet.x + x, y: pet.y + 1 + (frame % 2) * pen.hair, width: 1, height: 1 }, ink);
  }
}
