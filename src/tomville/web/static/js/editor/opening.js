// Choosing what to start from.

import { button, fill, h } from "../dom.js";
import { Sheet } from "../sheet.js";
import { toast } from "../telling.js";
import { ville } from "../ville.js";
import { AGENT, blank, withColour } from "./drawing.js";
import { picture, showColours } from "./pictures.js";

/** @import { Studio } from "./studio.js" */
/** @typedef {{name: string, own: boolean, portrait: string[][]}} Listed */

/** @param {Studio} studio */
export async function offerPets(studio) {
  const sheet = new Sheet("Start from");
  const listed = await sheet.read("pets list", { portraits: true });
  if (!listed) return;

  /** @param {string} name Empty for a blank. */
  async function start(name) {
    const opened = name ? await sheet.read("pets drawing", { name }) : { drawing: blank(), notes: [] };
    if (!opened) return;
    studio.open(name, withColour(opened.drawing, AGENT));
    sheet.close();
    if (opened.notes.length) toast(opened.notes.join(" "), "unknown");
  }

  /** @param {string} name */
  function choose(name) {
    if (!studio.isUnsaved) return start(name);
    fill(sheet.body, h("p", {}, "Your drawing is not saved. Leave it and start again?"));
    const back = button("Keep drawing", () => sheet.close(), "primary");
    sheet.offer(
      button("Leave it", () => start(name), "danger"),
      back,
    );
    back.focus();
  }

  /**
   * @param {string} name
   * @param {string} label
   * @param {string[][]} rows
   */
  function tile(name, label, rows) {
    return button([showColours(picture(), rows, studio.agentColour), h("span", {}, label)], () =>
      choose(name),
    );
  }

  /** @type {Listed[]} */
  const pets = listed.pets;
  const isAvatar = (/** @type {string} */ pet) =>
    /^[0-9a-f]{7}$/i.test(pet) && !pets.some(({ name }) => name === pet);
  const avatars = ville.state.agents.filter(({ name, sprite }) => isAvatar(sprite) && name in ville.faces);
  const tiles = [
    tile("", "a blank", [[""]]),
    ...pets.map(({ name, portrait }) => tile(name, name, portrait)),
    ...avatars.map(({ name, sprite }) => tile(sprite, `${name}'s avatar`, ville.faces[name].rows)),
  ];
  fill(sheet.body, h("div", { class: "pet-tiles" }, tiles));
}
