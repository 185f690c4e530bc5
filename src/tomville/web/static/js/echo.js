// The second tap of a double one lands on whatever the first has opened, and must not press it.

import { h } from "./dom.js";

const ECHO_MILLISECONDS = 600;

/** @type {MouseEvent | undefined} */
let lastClick;
// A click that the keyboard or a script makes has no count, and no place.
addEventListener("click", (event) => (lastClick = event.detail ? event : undefined), { capture: true });

/**
 * Covers the place of the click that opened it, until it has stood for a moment.
 * @param {HTMLDialogElement} dialog
 */
export function shieldFromEchoes(dialog) {
  if (!lastClick) return;
  const shield = h("div", {
    class: "shield",
    popover: "manual",
    "--place": `${lastClick.x}px ${lastClick.y}px`,
    onmousedown: (event) => event.preventDefault(),
  });
  dialog.append(shield);
  shield.showPopover();
  let timer = 0;
  // What it shows may have to be fetched first.
  const sizes = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      sizes.disconnect();
      shield.remove();
    }, ECHO_MILLISECONDS);
  });
  sizes.observe(dialog);
}
