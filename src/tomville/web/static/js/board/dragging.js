// Dragging a card with the mouse or a finger. A finger scrolls, unless it rests first or takes the grip.

import { reducedMotion } from "../dom.js";
import { offers } from "../ville.js";

/** @import { Moves } from "./board.js" */

const REST_MILLISECONDS = 350;
const SLIP_PIXELS = 6;
const EDGE_PIXELS = 56;
const SCROLL_PIXELS_A_FRAME = 10;

/**
 * @param {HTMLElement} view
 * @param {Moves} moves
 */
export function allowDragging(view, moves) {
  /** @type {HTMLElement | null} The copy that follows the pointer. */
  let ghost = null;
  let wasDragged = false;

  // Only a listener that was there before the touch began can keep it from scrolling.
  view.addEventListener("touchmove", (event) => ghost && event.preventDefault(), { passive: false });
  view.addEventListener("contextmenu", (event) => ghost && event.preventDefault());
  // The release that ends a drag is no click on the card. A key's click has no `detail`.
  view.addEventListener("click", (event) => wasDragged && event.detail && event.stopPropagation(), true);
  view.addEventListener("pointerdown", (press) => {
    wasDragged = false;
    const card = /** @type {Element} */ (press.target).closest(".card");
    if (card instanceof HTMLElement && press.isPrimary && !press.button && offers("task move"))
      follow(card, press);
  });

  /**
   * @param {HTMLElement} card
   * @param {PointerEvent} press
   */
  function follow(card, press) {
    const following = new AbortController();
    const listening = { signal: following.signal };
    const mustRest =
      press.pointerType === "touch" && !(/** @type {Element} */ (press.target).closest(".grip"));
    const resting = mustRest ? setTimeout(lift, REST_MILLISECONDS) : 0;
    let { clientX: x, clientY: y } = press;
    moves.hold(true);

    function lift() {
      const { left, top, width } = card.getBoundingClientRect();
      ghost = /** @type {HTMLElement} */ (card.cloneNode(true));
      ghost.inert = true;
      ghost.classList.add("ghost");
      Object.assign(ghost.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
      document.body.append(ghost);
      card.classList.add("lifted");
      carry();
    }

    function carry() {
      if (!ghost || following.signal.aborted) return;
      ghost.style.translate = `${x - press.clientX}px ${y - press.clientY}px`;
      moves.aim(columnAt(x, y));
      scrollNearEdge(view, y);
      requestAnimationFrame(carry);
    }

    /** @param {string} [column] */
    function end(column) {
      const from = ghost?.getBoundingClientRect();
      following.abort();
      clearTimeout(resting);
      ghost?.remove();
      card.classList.remove("lifted");
      wasDragged = Boolean(ghost);
      ghost = null;
      moves.drop(card.dataset.card ?? "", from && column, from);
    }

    /** @param {PointerEvent} event */
    function move(event) {
      if (event.pointerId !== press.pointerId) return;
      ({ clientX: x, clientY: y } = event);
      if (ghost || Math.hypot(x - press.clientX, y - press.clientY) < SLIP_PIXELS) return;
      if (mustRest) end();
      else lift();
    }

    addEventListener("pointermove", move, listening);
    addEventListener(
      "pointerup",
      (event) => event.pointerId === press.pointerId && end(columnAt(x, y)),
      listening,
    );
    addEventListener("pointercancel", () => end(), listening);
    addEventListener("keydown", (event) => event.key === "Escape" && end(), listening);
  }
}

/**
 * Slides a card from where it was seen last to where it is.
 * @param {HTMLElement} card
 * @param {DOMRect} from
 */
export function glide(card, from) {
  if (reducedMotion.matches) return;
  const to = card.getBoundingClientRect();
  const start = `${from.left - to.left}px ${from.top - to.top}px`;
  if (start !== "0px 0px") card.animate({ translate: [start, "0 0"] }, { duration: 180, easing: "ease-out" });
}

/**
 * @param {number} x
 * @param {number} y
 */
function columnAt(x, y) {
  return document.elementFromPoint(x, y)?.closest("[data-column]")?.getAttribute("data-column") ?? undefined;
}

/**
 * @param {HTMLElement} view
 * @param {number} y
 */
function scrollNearEdge(view, y) {
  const lanes = /** @type {Element} */ (view.querySelector(".lanes"));
  const { top, bottom } = lanes.getBoundingClientRect();
  if (y > bottom - EDGE_PIXELS) lanes.scrollTop += SCROLL_PIXELS_A_FRAME;
  else if (y > top && y < top + EDGE_PIXELS) lanes.scrollTop -= SCROLL_PIXELS_A_FRAME;
}
