// The board by keyboard: the arrows go from card to card, and Space picks one up and puts it down.

import { announce } from "../telling.js";
import { offers } from "../ville.js";
import { COLUMNS } from "./cards.js";

/** @import { Moves } from "./board.js" */

const ORDER = Object.keys(COLUMNS);
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * @param {HTMLElement} view
 * @param {Moves} moves
 */
export function allowKeys(view, moves) {
  /** @type {{card: HTMLElement, column: string} | null} */
  let held = null;

  /** @param {string} [column] Back where it was, if none is given. */
  function putDown(column) {
    if (!held) return;
    const { card } = held;
    held = null;
    card.classList.remove("held");
    if (!column) announce(`${card.dataset.card} stays where it was.`);
    moves.drop(card.dataset.card ?? "", column);
  }

  /**
   * @param {HTMLElement} card
   * @param {string} column
   */
  function holdOver(card, column) {
    const advice = held ? "" : " Arrows choose a column, Space puts it down, and Escape cancels.";
    held = { card, column };
    card.classList.add("held");
    moves.hold(true);
    moves.aim(column);
    announce(`${card.dataset.card} is held over ${COLUMNS[column]}.${advice}`);
  }

  view.addEventListener("focusout", () => putDown());
  view.addEventListener("keydown", (event) => {
    const { key, target: card } = event;
    if (!(card instanceof HTMLElement && card.dataset.card) || event.ctrlKey || event.altKey || event.metaKey)
      return;
    if (!(key in STEPS) && ![" ", "Enter", "Escape"].includes(key)) return;
    event.preventDefault();
    const column = held?.column ?? card.closest("[data-column]")?.getAttribute("data-column") ?? "";
    const beside = ORDER[ORDER.indexOf(column) + STEPS[key]] ?? column;
    if (key in STEPS) {
      if (held) holdOver(card, beside);
      else if (event.shiftKey && offers("task move")) moves.drop(card.dataset.card, beside);
      else neighbourOf(view, card, key)?.focus();
    } else if (event.repeat) return;
    else if (held || key === "Escape") putDown(key === "Escape" ? undefined : column);
    else if (key === " " && offers("task move")) holdOver(card, column);
    else card.click();
  });
}

/**
 * @param {HTMLElement} view
 * @param {HTMLElement} card
 * @param {string} key
 * @returns {HTMLElement | undefined}
 */
function neighbourOf(view, card, key) {
  const lanes = [...view.querySelectorAll(".lane")]
    .map((lane) => /** @type {HTMLElement[]} */ ([...lane.querySelectorAll(".card")]))
    .filter((cards) => cards.length);
  const across = lanes.findIndex((cards) => cards.includes(card));
  const down = lanes[across].indexOf(card);
  if (key === "ArrowUp" || key === "ArrowDown") return lanes[across][down + STEPS[key]];
  const cards = lanes[across + STEPS[key]];
  return cards?.[down] ?? cards?.at(-1);
}
