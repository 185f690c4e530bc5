// What a tap on the picture means.

/** @import { Box, Pet, Picture, Point } from "./records.js" */

import { grown } from "./pen.js";

const FINGERTIP = 4;

/**
 * Pets, with a margin for a fingertip; then their desks, and the board.
 * @param {Point} point
 * @param {Pet[]} pets Each at its place in the room.
 * @param {Picture} picture
 * @returns {{agent?: string} | undefined} With no agent, it is the board.
 */
export function targetAt({ x, y }, pets, { fittings, room }) {
  /** @type {(Box & {agent?: string})[]} */
  const targets = [
    ...[0, FINGERTIP].flatMap((margin) => pets.map((pet) => ({ ...grown(pet, margin), agent: pet.whose }))),
    ...fittings.desks.map((desk) => ({ ...desk, agent: desk.name })),
    room.board,
  ];
  return targets.find((box) => box.x <= x && x < box.x + box.width && box.y <= y && y < box.y + box.height);
}
