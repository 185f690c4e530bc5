// What has been typed and not yet sent. It outlasts a reload, and stays with its ville.

import { h } from "./dom.js";
import { ville } from "./ville.js";

/** @import { Attributes } from "./dom.js" */

/** @param {string} name */
function keyOf(name) {
  return `tomville/${ville.hello.demo ? "" : ville.state.project}/${name}`;
}

/** @param {string} name */
export function kept(name) {
  return localStorage.getItem(keyOf(name)) ?? "";
}

/**
 * @param {string} name
 * @param {string} text Empty to forget it.
 */
export function keep(name, text) {
  if (text) localStorage.setItem(keyOf(name), text);
  else localStorage.removeItem(keyOf(name));
}

/**
 * @param {string} prefix
 * @returns {string[]} What is kept under the names that start so.
 */
export function allKept(prefix) {
  return keysUnder(prefix).map((key) => localStorage.getItem(key) ?? "");
}

/** @param {string} prefix */
export function forgetAll(prefix) {
  for (const key of keysUnder(prefix)) localStorage.removeItem(key);
}

/** @param {string} prefix */
function keysUnder(prefix) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(keyOf(prefix)))
    .sort();
}

/**
 * A box that remembers what is typed in it.
 * @param {string} name
 * @param {Attributes} attributes
 */
export function keptBox(name, attributes) {
  const box = h("textarea", { class: "field", rows: 1, dir: "auto", ...attributes });
  box.value = kept(name);
  box.addEventListener("input", () => keep(name, box.value));
  return box;
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 */
export function retype(box, text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Enter sends and Shift+Enter starts a line. A phone's keyboard has no Shift+Enter, so there Enter starts one.
 * @param {HTMLElement} box
 * @param {() => unknown} send
 */
export function sendOnEnter(box, send) {
  box.addEventListener("keydown", (event) => {
    const isTouch = matchMedia("(pointer: coarse)").matches && !event.ctrlKey && !event.metaKey;
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || isTouch) return;
    event.preventDefault();
    if (!event.repeat) send();
  });
}
