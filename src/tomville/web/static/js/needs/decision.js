// The dialog in which the owner agrees to something or refuses it: a request, or a mail.

import { button, fill, h, setText } from "../dom.js";
import { portrait } from "../faces.js";
import { forgetAll, kept, keptBox, sendOnEnter } from "../kept.js";
import { reloader } from "../reloading.js";
import { Sheet } from "../sheet.js";
import { toast } from "../telling.js";
import { follow, offers, on, ville } from "../ville.js";
import { age, timeLeft } from "../words.js";
import { Hands } from "./hands.js";
import { Reading } from "./reading.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} Matter
 * @property {string} id
 * @property {string} agent
 * @property {string} title
 * @property {string} time
 * @property {string | null} expires
 * @property {string} remark What is said while it waits.
 * @property {Child[]} content
 * @property {string} shownBy The action that reads it again.
 * @property {(now: any) => string | false} outcomeOf How it was settled, if that action's result says so.
 * @property {(now: any) => string} [revise] For one that changes as it waits. Gives the new remark.
 */

export class Decision extends Sheet {
  #matter;
  #hands;
  #reading;
  #outcome = "";
  /** While it is out of the queue, and how it was settled is not known yet. */
  #isInDoubt = false;
  #reasonForm = h("div", { class: "sheet-buttons reason", hidden: true });
  #askOutcome = reloader(
    () => this.#readAgain(),
    (trouble) => this.complain(trouble),
  );

  /** @param {Matter} matter */
  constructor(matter) {
    super(matter.title, { tone: "blocked", lead: portrait(matter.agent) });
    this.#matter = matter;
    fill(this.body, matter.content);
    this.buttons.after(this.#reasonForm);
    this.#hands = new Hands(this);
    this.#reading = new Reading(this, () => this.#hands.move());
    this.keep(() => this.#describe());
    this.every(1000, () => this.update());
    on(["connection"], () => this.#hands.move(), this.signal);
    follow(["state"], () => this.#checkQueue(), this.signal);
  }

  get isOpen() {
    return !this.#outcome && !this.#isInDoubt;
  }

  /** @param {...(Child | Child[])} buttons */
  offer(...buttons) {
    if (this.dialog.querySelector("footer :focus")) this.body.focus();
    super.offer(...buttons);
    [this.#reasonForm.hidden, this.buttons.hidden] = [true, false];
    this.#hands.move();
    this.update();
  }

  /**
   * The button that says yes. It is off until everything has been shown.
   * @param {string} action
   * @param {string} label
   * @param {() => Record<string, unknown> | null} values Null while it cannot be agreed to.
   */
  agreeing(action, label, values) {
    const when = () => this.#mayAct && this.#reading.isComplete && values();
    return this.writer(action, label, () => this.decide(action, values() ?? {}), { look: "primary", when });
  }

  /**
   * A button that asks for a reason first.
   * @param {string} action
   * @param {string} label
   */
  refusing(action, label) {
    if (!offers(action)) return null;
    const why = `Why? ${this.#matter.agent} is told. You may leave it empty.`;
    const reason = keptBox(this.#keptAs("reason"), { "aria-label": why, placeholder: why, rows: 2 });
    const when = () => this.#mayAct;
    const refuse = this.writer(action, label, () => this.decide(action, { reason: reason.value }), {
      look: "danger",
      when,
    });
    const back = button("Back", () => showForm(false));
    fill(this.#reasonForm, reason, refuse, back);
    const opener = this.writer(action, `${label}…`, () => showForm(true), { look: "danger", when });
    const showForm = (/** @type {boolean} */ isShown) => {
      [this.#reasonForm.hidden, this.buttons.hidden] = [!isShown, isShown];
      (isShown ? reason : opener)?.focus();
      this.#hands.move();
    };
    sendOnEnter(reason, () => this.isOpen && this.isReady && this.decide(action, { reason: reason.value }));
    return opener;
  }

  /**
   * @param {string} action
   * @param {string} label
   */
  passing(action, label) {
    return this.writer(action, label, () => this.decide(action, {}), { when: () => this.#mayAct });
  }

  /**
   * @param {string} action
   * @param {Record<string, unknown>} values
   */
  async decide(action, values) {
    const result = await this.carryOut(action, { id: this.#matter.id, ...values });
    if (result) forgetAll(this.#keptAs(""));
    // What is queued for another machine has not been decided yet.
    if (!result || result.queued) return this.#askOutcome();
    this.close();
    toast(`${this.#matter.title}: ${result.outcome ?? `${result.state}.`}`, "working");
  }

  /** @param {string} name Of something that is typed in this dialog. */
  #keptAs(name) {
    return `decision/${this.#matter.id}/${name}`;
  }

  get #mayAct() {
    return this.isOpen && this.#hands.areStill;
  }

  #describe() {
    const { expires, time, remark } = this.#matter;
    const waited = expires ? timeLeft(expires) : `waiting ${age(time)}`;
    setText(this.aside, this.#outcome ? "settled" : waited);
    this.dialog.dataset.tone = this.#outcome ? "dim" : "blocked";
    this.dialog.classList.toggle("settled", Boolean(this.#outcome));
    const isUnread = !this.#reading.isComplete && this.buttons.querySelector(".primary");
    if (this.#outcome) this.remark(this.#outcome, "accent");
    else this.remark(isUnread ? "Read it all first." : remark);
  }

  #checkQueue() {
    const wasInDoubt = this.#isInDoubt;
    this.#isInDoubt = !ville.state.needs_you.some((need) => need.id === this.#matter.id);
    if (wasInDoubt !== this.#isInDoubt) this.#hands.move();
    if ((this.#isInDoubt || this.#matter.revise) && !this.#outcome && !this.isBusy) this.#askOutcome();
  }

  async #readAgain() {
    const { id, shownBy, outcomeOf, revise } = this.#matter;
    const now = await this.read(shownBy, { id });
    if (!now) return;
    this.#outcome ||= outcomeOf(now) || "";
    if (revise) this.#matter.remark = revise(now);
    if (!this.#outcome) return this.update();
    this.offer();
    this.complain("");
    // Its box has gone, perhaps in the middle of a word.
    const reason = kept(this.#keptAs("reason"));
    if (reason) this.buttons.before(h("p", { class: "prose quoted" }, `You had written: ${reason}`));
    forgetAll(this.#keptAs(""));
  }
}
