// An agent's pet and its name, wherever the page mentions it.

import { h } from "./dom.js";
import { ville } from "./ville.js";

/** @import { Face } from "./records.js" */

/** @type {WeakMap<Face, string>} */
const pictures = new WeakMap();

/** @param {string} name An agent, the owner or a channel. */
export function portrait(name) {
  const face = faceOf(name);
  const initial = name.startsWith("channel:") ? "#" : name.slice(0, 1);
  const inside = face ? h("img", { src: pictureOf(face), alt: "", draggable: "false" }) : initial;
  return h("span", { class: "portrait", "aria-hidden": "true", "--tone": colourOf(name) }, inside);
}

/**
 * @param {string} name
 * @param {string} [called]
 */
export function nameTag(name, called = titleOf(name)) {
  return h("b", { class: "name", "--tone": colourOf(name) }, called);
}

/** @param {string} address */
export function titleOf(address) {
  return address.replace(/^channel:/, "#");
}

/** @param {string} name */
export function colourOf(name) {
  return faceOf(name)?.colour ?? (name === ville.state.owner ? "var(--accent)" : "var(--text)");
}

/**
 * Gives the canvas one dot for each pixel.
 * @param {HTMLCanvasElement} canvas
 * @param {string[][]} rows Colours, or "" for none.
 */
export function paintRows(canvas, rows) {
  [canvas.width, canvas.height] = [rows[0].length, rows.length];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const [y, row] of rows.entries()) {
    for (const [x, colour] of row.entries()) {
      pen.fillStyle = colour || "transparent";
      pen.fillRect(x, y, 1, 1);
    }
  }
  return canvas;
}

/** @param {string} name */
function faceOf(name) {
  return Object.hasOwn(ville.faces, name) ? ville.faces[name] : undefined;
}

/** @param {Face} face */
function pictureOf(face) {
  if (!pictures.has(face)) pictures.set(face, paintRows(h("canvas"), face.rows).toDataURL());
  return pictures.get(face);
}
