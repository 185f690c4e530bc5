// A dialog. It is about one thing for as long as it is open, and opens only at the owner's word.

import { call, read, refusalOf } from "./api.js";
import { button, fill, h, say } from "./dom.js";
import { shieldFromEchoes } from "./echo.js";
import { icon } from "./icons.js";
import { toast } from "./telling.js";
import { isLive, offers, on } from "./ville.js";

/** @import { Child } from "./dom.js" */

/** @type {Sheet | null} */
let shown = null;

export class Sheet {
  body = h("div", { class: "sheet-body", tabindex: 0, role: "group", "aria-labelledby": "sheet-title" });
  aside = h("span", { class: "sheet-aside" });
  buttons = h("div", { class: "sheet-buttons" });
  isBusy = false;
  #remark = h("p", { class: "sheet-remark", role: "status" });
  #said = { text: "", tone: "dim" };
  #trouble = "";
  #closing = new AbortController();
  /** Ends when it closes. */
  signal = this.#closing.signal;
  /** @type {(() => void)[]} */
  #updates = [];
  /** @type {() => void} */
  #giveFocusBack;

  /**
   * @param {string} title
   * @param {{tone?: string, lead?: Child, wide?: boolean}} [look]
   */
  constructor(title, { tone = "accent", lead, wide = false } = {}) {
    shown?.close();
    shown = this;
    this.#giveFocusBack = placeOfFocus();
    const close = button(icon("close"), () => this.close(), "bare");
    close.ariaLabel = "Close";
    this.dialog = h(
      "dialog",
      { class: wide ? "sheet wide" : "sheet", "data-tone": tone, "aria-labelledby": "sheet-title" },
      h("header", {}, lead, h("h2", { id: "sheet-title" }, title), this.aside, close),
      this.body,
      h("footer", {}, this.#remark, this.buttons),
    );
    this.dialog.addEventListener("close", () => this.close());
    // The key that opened it may still be down.
    this.dialog.addEventListener("keydown", (event) => {
      if (event.repeat && event.target instanceof HTMLButtonElement && event.key !== "Tab")
        event.preventDefault();
    });
    document.body.append(this.dialog);
    this.dialog.showModal();
    shieldFromEchoes(this.dialog);
    this.body.focus();
    on(["hello", "state", "connection"], () => this.update(), this.signal);
  }

  close() {
    if (this.signal.aborted) return;
    this.#closing.abort();
    this.dialog.close();
    this.dialog.remove();
    this.#giveFocusBack();
  }

  /** Whether a write could be made just now. */
  get isReady() {
    return isLive() && !this.isBusy;
  }

  /** @param {() => void} update Runs now, and whenever the ville or the dialog has changed. */
  keep(update) {
    this.#updates.push(update);
    this.update();
  }

  update() {
    for (const update of this.#updates) update();
    const trouble = isLive()
      ? this.#trouble
      : "Disconnected. Nothing can be done from here until it is back.";
    this.#remark.dataset.tone = trouble ? "blocked" : this.#said.tone;
    say(this.#remark, trouble || (this.isBusy ? "Sending…" : this.#said.text));
  }

  /**
   * For use inside `keep`. A trouble is shown in its place.
   * @param {string} text
   * @param {string} [tone]
   */
  remark(text, tone = "dim") {
    this.#said = { text, tone };
  }

  /** @param {string} trouble Empty to take it away. */
  complain(trouble) {
    this.#trouble = trouble;
    if (!this.signal.aborted) this.update();
    else if (trouble) toast(trouble, "blocked");
  }

  /** @param {...(Child | Child[])} buttons */
  offer(...buttons) {
    fill(this.buttons, ...buttons);
  }

  /**
   * A button that writes: absent if this link may not, and off while it could not.
   * @param {string} action
   * @param {string} label
   * @param {(event: MouseEvent) => unknown} act
   * @param {{look?: string, when?: () => unknown}} [options]
   */
  writer(action, label, act, { look = "", when = () => true } = {}) {
    if (!offers(action)) return null;
    const isOn = () => this.isReady && when();
    const made = button(label, (event) => isOn() && act(event), look);
    // Not `disabled`, which would throw the keyboard's focus out of the dialog.
    this.keep(() => (made.ariaDisabled = isOn() ? "false" : "true"));
    return made;
  }

  /**
   * @param {string} action
   * @param {Record<string, unknown>} values
   * @returns {Promise<any>} Nothing if it failed, which the dialog then says.
   */
  async carryOut(action, values) {
    this.isBusy = true;
    this.complain("");
    let [result, trouble] = [undefined, ""];
    try {
      result = await call(action, values);
    } catch (error) {
      trouble = refusalOf(error).message;
    }
    this.isBusy = false;
    this.complain(trouble);
    return result;
  }

  /**
   * @param {string} action
   * @param {Record<string, unknown>} values
   * @returns {Promise<any>} Nothing if it failed, or if the dialog has closed meanwhile.
   */
  async read(action, values) {
    try {
      const result = await read(action, values);
      return this.signal.aborted ? undefined : result;
    } catch (error) {
      if (!this.signal.aborted) this.complain(refusalOf(error).message);
    }
  }

  /**
   * @param {number} milliseconds
   * @param {() => unknown} act
   */
  every(milliseconds, act) {
    const timer = setInterval(() => document.hidden || act(), milliseconds);
    this.signal.addEventListener("abort", () => clearInterval(timer));
  }
}

/** What opened a dialog may be gone when that closes: a card has moved, or an entry is settled. */
function placeOfFocus() {
  const opener = document.activeElement;
  const panel = opener?.closest(".panel, main > section");
  const key = opener?.closest("[data-key]")?.getAttribute("data-key") ?? "";
  return () => {
    if (opener?.isConnected) return;
    const twin =
      panel?.querySelector(`[data-key="${CSS.escape(key)}"] > *`) ?? panel?.querySelector("[data-key] > *");
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  };
}
