// Tells a decision from a double tap, a held key, or a press that was meant for something else.

/** @import { Sheet } from "../sheet.js" */

const STILL_MILLISECONDS = 600;

export class Hands {
  /** Whether the dialog has stood still for a moment, with nothing pressed. */
  areStill = false;
  #sheet;
  #timer = 0;
  #isPressed = false;

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
    const { signal } = sheet;
    const watching = { capture: true, signal };
    // A press that begins too early must not become a decision by being held, or by being repeated.
    for (const type of ["pointerdown", "pointerup", "pointercancel", "keydown", "keyup"]) {
      addEventListener(
        type,
        () => {
          this.#isPressed = type === "pointerdown";
          if (!this.areStill) this.move();
        },
        watching,
      );
    }
    // The click that brings a window to the front was not aimed at a button.
    addEventListener("focus", () => this.move(), { signal });
    document.addEventListener("visibilitychange", () => this.move(), { signal });
    // A phone that is turned, or whose keyboard goes, puts another button under the finger.
    addEventListener("resize", () => this.move(), { signal });
    this.move();
  }

  /** Whatever changes what is under a finger counts as a movement. */
  move() {
    clearTimeout(this.#timer);
    this.#set(false);
    if (!this.#isPressed) this.#timer = setTimeout(() => this.#set(true), STILL_MILLISECONDS);
  }

  /** @param {boolean} areStill */
  #set(areStill) {
    if (areStill === this.areStill || this.#sheet.signal.aborted) return;
    this.areStill = areStill;
    this.#sheet.update();
  }
}
