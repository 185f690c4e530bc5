// Knows whether all of a dialog's body has been on the screen.

import { button, h } from "../dom.js";
import { icon } from "../icons.js";

/** @import { Sheet } from "../sheet.js" */

// Scroll positions are rounded, and the body ends in a margin.
const SLACK_PIXELS = 8;
const OVERLAP_PIXELS = 40;

export class Reading {
  isComplete = false;
  #sheet;
  #onComplete;
  /** Everything above this has been shown. A jump to the end does not move it. */
  #shownTo = 0;
  #width = 0;

  /**
   * @param {Sheet} sheet With its body filled.
   * @param {() => void} onComplete
   */
  constructor(sheet, onComplete) {
    this.#sheet = sheet;
    this.#onComplete = onComplete;
    const { body } = sheet;
    const more = button([icon("down"), "Read on"], () => body.scrollTo(0, this.#shownTo - OVERLAP_PIXELS));
    const bar = h("div", { class: "read-on" }, more);
    body.after(bar);
    body.addEventListener("scroll", () => this.#look());
    const sizes = new ResizeObserver(() => this.#look());
    sizes.observe(body);
    sheet.signal.addEventListener("abort", () => sizes.disconnect());
    sheet.keep(() => {
      if (this.isComplete && document.activeElement === more) body.focus();
      bar.classList.toggle("absent", this.isComplete);
      bar.hidden = body.scrollHeight <= body.clientHeight + SLACK_PIXELS;
    });
  }

  #look() {
    const { scrollTop, scrollHeight, clientHeight, clientWidth } = this.#sheet.body;
    if (this.isComplete) return;
    // At another width the lines break elsewhere.
    if (clientWidth !== this.#width) [this.#width, this.#shownTo] = [clientWidth, 0];
    if (scrollTop <= this.#shownTo + SLACK_PIXELS)
      this.#shownTo = Math.max(this.#shownTo, scrollTop + clientHeight);
    this.isComplete = this.#shownTo >= scrollHeight - SLACK_PIXELS;
    if (this.isComplete) this.#onComplete();
    this.#sheet.update();
  }
}
