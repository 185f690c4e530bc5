// A message, with how far it has got.

import { h, withCode } from "../dom.js";
import { colourOf, nameTag, portrait } from "../faces.js";
import { ville } from "../ville.js";
import { when } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../records.js" */

/**
 * A mark and a word for each, so that none depends on its colour.
 * @type {Record<string, [words: string, tone: string]>}
 */
const STATES = {
  queued: ["… queued", "unknown"],
  unconfirmed: ["? unconfirmed", "unknown"],
  delivered: ["✓ delivered", "working"],
  logged: ["○ logged", "dim"],
  scheduled: ["◷ scheduled", "done"],
  damaged: ["× damaged", "blocked"],
  new: ["● new", "accent"],
  sending: ["… sending", "dim"],
  unanswered: ["! may not be sent", "blocked"],
};

/**
 * @param {Message} message
 * @param {string} address Whose conversation it is in.
 * @param {Child} [controls]
 */
export function bubbleOf({ from, to, time, text, state, reason }, address, controls) {
  const isOwn = from === ville.state.owner;
  const isPlain = to === ville.state.owner || (to === address && (isOwn || to.startsWith("channel:")));
  const [words, tone] = Object.hasOwn(STATES, state) ? STATES[state] : [];
  const byline = h(
    "p",
    { class: "byline" },
    nameTag(from, isOwn ? "you" : from),
    !isPlain && [" → ", nameTag(to)],
    time && ` ${when(time)}`,
    words && h("span", { class: "toned", "data-tone": tone }, ` ${words}`, reason && withCode(`: ${reason}`)),
  );
  const attributes = {
    class: isOwn ? "bubble own" : "bubble",
    "data-state": state,
    "--tone": colourOf(from),
  };
  return h(
    "li",
    attributes,
    !isOwn && portrait(from),
    byline,
    h("p", { class: "prose said", dir: "auto" }, text),
    controls,
  );
}
