// Passing remarks: a toast for everybody, or words for a screen reader alone.

import { byId, fill, h, withCode } from "./dom.js";

const SHORTEST_MILLISECONDS = 4000;
const MILLISECONDS_A_LETTER = 50;

let hiding = 0;

/**
 * @param {string} text
 * @param {string} [tone] One of the theme's colours.
 */
export function toast(text, tone = "accent") {
  clearTimeout(hiding);
  fill(byId("toast"), h("p", { "data-tone": tone }, withCode(text)));
  hiding = setTimeout(() => fill(byId("toast")), SHORTEST_MILLISECONDS + MILLISECONDS_A_LETTER * text.length);
}

/** @param {string} text */
export function announce(text) {
  fill(byId("spoken"), h("p", {}, text));
}
