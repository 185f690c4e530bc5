// Draws one frame, back to front, and says when the next is due.

/** @import { Motion } from "./motion.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Box, Label, Pet, Picture } from "./records.js" */

import { drawLabel, drawNotes } from "./labels.js";
import { BELT_SECONDS, drawMachinery, drawTravellers, travellerBox } from "./machinery.js";
import { BREATH_SECONDS, HOP_SECONDS, drawPets, drawSelection } from "./pets.js";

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
  const pets = scene.pets.map((pet) => motion.place(pet, `${pet.form} pet ${pet.whose}`));
  /** @type {Map<string, Box>} */
  const owners = new Map(pets.map((pet) => [pet.whose, pet]));
  for (const each of scene.travellers) owners.set(each.whose, travellerBox(pen, each, motion));
  /** @param {string[]} kinds */
  function drawAll(kinds) {
    for (const each of labels)
      if (kinds.includes(each.kind)) drawLabel(pen, each, motion, owners.get(each.whose));
  }
  pen.backdrop();
  drawMachinery(pen, picture, motion);
  drawNotes(pen, fittings.labels.filter(isNote));
  // Marks are larger than the room that they were given, so names go over them.
  drawAll(["parcel", "mail", "pile", "tick", "snore"]);
  drawAll(["", "plate"]);
  // From the last, so that a caption's outline does not cut into the name above it.
  for (const label of fittings.labels.toReversed()) if (!isNote(label)) drawLabel(pen, label, motion);
  drawTravellers(pen, scene, motion);
  drawPets(pen, picture, pets, motion);
  const marked =
    pets.find((pet) => pet.whose === selected) ?? fittings.desks.find((desk) => desk.name === selected);
  if (marked) drawSelection(pen, marked, motion);
  drawAll(["envelope", "card", "question", "alarm"]);
  drawAll(["thought", "speech"]);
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
