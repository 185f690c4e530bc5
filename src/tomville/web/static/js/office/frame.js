// Draws one frame, back to front, and says when the next is due.

/** @import { Motion } from "./motion.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Box, Label, Pet, Picture } from "./records.js" */

import { drawLabel, drawNotes } from "./labels.js";
import { BELT_SECONDS, drawMachinery, drawTravellers } from "./machinery.js";
import { BREATH_SECONDS, HOP_SECONDS, drawPets, drawSelection } from "./pets.js";
import { TILE } from "./records.js";

const BEHIND_THE_PETS = ["parcel", "mail", "pile"];

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {Motion} motion
 * @param {string} selected
 * @returns {Pet[]} Each at its place in the room.
 */
export function drawFrame(pen, picture, motion, selected) {
  const { fittings, scene } = picture;
  const labels = scene.labels.map((label) => motion.place(label, keyOf(label)));
  const isBehind = (/** @type {Label} */ label) => BEHIND_THE_PETS.includes(label.kind);
  pen.backdrop();
  drawMachinery(pen, picture, motion);
  drawNotes(pen, fittings.labels.filter(isNote));
  for (const label of labels.filter(isBehind)) drawLabel(pen, label, motion);
  drawTravellers(pen, scene, motion);
  const pets = drawPets(pen, picture, motion);
  const marked =
    pets.find((pet) => pet.whose === selected) ?? fittings.desks.find((desk) => desk.name === selected);
  if (marked) drawSelection(pen, marked, motion);
  /** @type {Map<string, Box>} */
  const owners = new Map(pets.map((pet) => [pet.whose, pet]));
  for (const { whose } of scene.travellers) owners.set(whose, { ...motion.corner(whose), width: TILE, height: TILE });
  // Marks are larger than the room that they were given, so words go over them.
  const inFront = labels.filter((label) => !isBehind(label));
  for (const label of inFront.filter((label) => !isWorded(label))) {
    drawLabel(pen, label, motion, owners.get(label.whose));
  }
  for (const label of fittings.labels) if (!isNote(label)) drawLabel(pen, label, motion);
  for (const label of inFront.filter(isWorded)) drawLabel(pen, label, motion, owners.get(label.whose));
  return pets;
}

/**
 * While nothing is under way: how long a frame lasts, or `Infinity`.
 * @param {Picture} picture
 */
export function frameSeconds({ room, scene }) {
  if (!scene.pets.length) return Infinity;
  if (scene.asleep) return BREATH_SECONDS;
  if (scene.pets.some((pet) => pet.hops)) return HOP_SECONDS;
  return scene.belts.some((belt) => belt.runs) ? BELT_SECONDS : room.beat / 2;
}

/**
 * What belongs to nobody stays where it is put, but for a parcel.
 * @param {Label} label
 */
function keyOf({ kind, whose, text, x, y }) {
  return JSON.stringify(whose || kind === "parcel" ? [kind, whose, text] : [x, y]);
}

/** @param {Label} label */
function isNote(label) {
  return label.kind === "note";
}

/** @param {Label} label */
function isWorded(label) {
  return ["", "thought", "speech"].includes(label.kind);
}
