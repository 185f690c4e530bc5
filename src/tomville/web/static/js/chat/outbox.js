// Messages on their way. Each is kept, with its key, until the server has said what became of it.

import { call, newKey, refusalOf } from "../api.js";
import { allKept, keep } from "../kept.js";

/** @import { Message } from "../records.js" */
/** @typedef {{key: string, address: string, text: string}} Letter */

/** @type {Set<string>} */
const underWay = new Set();
/** @type {Promise<unknown>} One at a time, so that they arrive in order. */
let latest = Promise.resolve();
const changes = new EventTarget();

/**
 * @param {string} address
 * @param {string} text
 */
export function writeLetter(address, text) {
  const letter = { key: `${Date.now()}-${newKey()}`, address, text };
  keep(`outbox/${letter.key}`, JSON.stringify(letter));
  return letter;
}

/**
 * @param {string} address
 * @returns {Letter[]} Oldest first.
 */
export function lettersTo(address) {
  return allKept("outbox/")
    .map((text) => JSON.parse(text))
    .filter((letter) => letter.address === address);
}

/** @param {Letter} letter */
export function isUnderWay(letter) {
  return underWay.has(letter.key);
}

/**
 * @param {string} address
 * @returns {Letter[]} Those that got no answer, and wait for the owner.
 */
export function strandedTo(address) {
  return lettersTo(address).filter((letter) => !isUnderWay(letter));
}

/** @param {() => unknown} listener Hears when a letter has left the outbox, or is stranded in it. */
export function onOutbox(listener) {
  changes.addEventListener("change", listener);
}

/** @param {Letter} letter */
export function discard(letter) {
  keep(`outbox/${letter.key}`, "");
  changes.dispatchEvent(new Event("change"));
}

/**
 * However often a letter is posted, the server sends it once.
 * @param {Letter} letter
 * @returns {Promise<{message?: Message, refusal?: import("../api.js").Refusal}>}
 */
export function post(letter) {
  underWay.add(letter.key);
  const outcome = latest.then(async () => {
    try {
      const message = await call("send", { target: letter.address, text: letter.text }, letter.key);
      discard(letter);
      return { message };
    } catch (error) {
      return { refusal: refusalOf(error) };
    } finally {
      underWay.delete(letter.key);
      changes.dispatchEvent(new Event("change"));
    }
  });
  latest = outcome;
  return outcome;
}
