// How a card looks, and what sets it apart.

import { h } from "../dom.js";
import { colourOf, nameTag, portrait } from "../faces.js";
import { icon } from "../icons.js";
import { when } from "../words.js";

/** @import { Card } from "../records.js" */

/** @type {Record<string, string>} */
export const COLUMNS = { todo: "Todo", doing: "Doing", review: "Review", done: "Done" };
export const PRIORITIES = ["urgent", "high", "normal", "low"];
/** @type {Record<string, string>} */
export const TONES = { todo: "unknown", doing: "working", review: "done", done: "dim" };

/**
 * @param {Card} card
 * @param {boolean} canMove
 */
export function cardFace(card, canMove) {
  const holder = card.agent && h("span", { class: "holder" }, portrait(card.agent), nameTag(card.agent));
  const attributes = {
    class: "card",
    role: "button",
    tabindex: 0,
    "data-card": card.id,
    "data-blocked": card.blocked !== null,
    "--tone": card.agent ? colourOf(card.agent) : "var(--paper)",
    "aria-describedby": "board-keys",
  };
  return h(
    "div",
    attributes,
    h("span", { class: "card-top" }, h("span", { class: "card-id" }, card.id), " ", holder),
    h("span", { class: "card-title", dir: "auto" }, card.title),
    h("span", { class: "chips" }, remarksOn(card)),
    canMove && h("span", { class: "grip" }, icon("grip")),
  );
}

/** @param {Card} card */
export function remarksOn(card) {
  if (card.column === "done") return [];
  const isLate = card.due && Date.parse(card.due) < Date.now();
  /** @type {[unknown, string, string][]} */
  const remarks = [
    [
      card.priority !== "normal",
      card.priority,
      { urgent: "blocked", high: "accent" }[card.priority] ?? "dim",
    ],
    [card.blocked, `blocked: ${card.blocked}`, "blocked"],
    [card.waits_on.length, `waits on ${card.waits_on.join(", ")}`, "unknown"],
    [card.due, `${isLate ? "was due" : "due"} ${when(card.due ?? "")}`, isLate ? "blocked" : "dim"],
    [card.rounds > 1, `round ${card.rounds}`, "done"],
    [card.outside, "outside author", "unknown"],
  ];
  return remarks
    .filter(([applies]) => applies)
    .map(([, text, tone]) => h("span", { class: "chip", "data-tone": tone }, text));
}
