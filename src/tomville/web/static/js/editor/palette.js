// The pet's colours: choosing one, adding one, and changing one wherever it is painted.

import { h, showList } from "../dom.js";
import { toast } from "../telling.js";
import { AGENT, letterOf, withColour } from "./drawing.js";

/** @import { Studio } from "./studio.js" */

/** @param {Studio} studio */
export function palette(studio) {
  const swatches = h("div", { class: "pet-swatches", role: "group", "aria-label": "Colours" });
  const adder = h("input", { type: "color", value: "#b584ff", onchange: (event) => add(event.target.value) });
  const changer = h("input", { type: "color", oninput: recolour, onchange: () => (gesture = {}) });
  let gesture = {};

  /** @param {string} letter */
  function take(letter) {
    studio.choose({ letter, tool: studio.choices.tool === "fill" ? "fill" : "pencil" });
  }

  /** @param {string} colour */
  function add(colour) {
    studio.change({ drawing: withColour(studio.work.drawing, colour) });
    const letter = letterOf(studio.work.drawing, colour);
    if (letter) take(letter);
    else toast("The palette is full. Change one of its colours instead.", "blocked");
  }

  function recolour() {
    const { drawing } = studio.work;
    const colours = { ...drawing.palette, [studio.letter]: changer.value };
    studio.change({ drawing: { ...drawing, palette: colours } }, gesture);
  }

  /** @param {[string, string]} entry */
  function swatch([letter, colour]) {
    const label = colour === AGENT ? "The agent's colour" : colour;
    const attributes = {
      type: "button",
      class: "pet-swatch",
      title: label,
      "aria-label": label,
      "aria-pressed": `${letter === studio.letter}`,
      "--tone": colour === AGENT ? studio.agentColour : colour,
      onclick: () => take(letter),
    };
    return h("button", attributes, colour === AGENT && "A");
  }

  studio.follow(() => {
    const colours = studio.work.drawing.palette;
    showList(swatches, Object.entries(colours), ([letter]) => letter, swatch);
    changer.disabled = colours[studio.letter] === AGENT;
    changer.value = changer.disabled ? studio.agentColour : colours[studio.letter];
  });
  const mixers = [
    h("label", { class: "button" }, adder, "Add"),
    h("label", { class: "button" }, changer, "Change"),
  ];
  return [swatches, h("div", { class: "pet-group pet-mixers" }, mixers)];
}
