// The box to write in. What is typed is kept until it is in the outbox, and comes back if it is refused.

import { button, h, say, showList } from "../dom.js";
import { titleOf } from "../faces.js";
import { keep, kept, keptBox, retype, sendOnEnter } from "../kept.js";
import { toast } from "../telling.js";
import { follow, isLive, ville } from "../ville.js";
import { bubbleOf } from "./bubbles.js";
import { discard, isUnderWay, lettersTo, post, writeLetter } from "./outbox.js";

/** @import { Message } from "../records.js" */
/** @import { Letter } from "./outbox.js" */

/** Tells whichever composer is open by then: the owner may have left the conversation and come back. */
const outcomes = new EventTarget();

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @param {(message?: Message) => void} changed When a letter has joined the outbox, or has been sent.
 */
export function composerFor(address, signal, changed) {
  const [draft, invitation] = [`draft/${address}`, `Write to ${titleOf(address)}`];
  const box = keptBox(draft, { "aria-label": invitation, placeholder: invitation });
  const sending = button("Send", send, "primary");
  const trouble = h("p", { class: "toned", "data-tone": "blocked", role: "alert" });
  const letters = h("ol", { class: "bubbles" });

  function send() {
    if (!box.value.trim() || !isLive()) return;
    const letter = writeLetter(address, box.value);
    retype(box, "");
    box.focus();
    deliver(letter, true);
  }

  /**
   * @param {Letter} letter
   * @param {boolean} isFirstTry A later one's refusal does not say that the first did not arrive.
   */
  async function deliver(letter, isFirstTry) {
    if (isUnderWay(letter)) return;
    const posting = post(letter);
    say(trouble, "");
    show();
    changed();
    const { message, refusal } = await posting;
    const isReturned = refusal && refusal.code !== "unanswered" && isFirstTry;
    if (isReturned) {
      keep(draft, [letter.text, kept(draft)].filter(Boolean).join("\n"));
      discard(letter);
    }
    // Nobody may be looking at this conversation any more.
    if (refusal && !box.checkVisibility()) {
      const fate = isReturned ? "was not sent" : "may not be sent";
      toast(`Your message to ${titleOf(address)} ${fate}. It is kept in Chat.`, "blocked");
    }
    const prefix = isReturned ? "Not sent: " : "";
    const why = refusal && refusal.code !== "unanswered" && prefix + refusal.message;
    outcomes.dispatchEvent(new CustomEvent(address, { detail: { message, why, isReturned } }));
  }

  /** @param {Letter} letter */
  function letterOf(letter) {
    const state = isUnderWay(letter) ? "sending" : "unanswered";
    const reason = state === "sending" ? "" : "sending it again cannot double it";
    const edit = () => {
      retype(box, [letter.text, box.value].filter(Boolean).join("\n"));
      discard(letter);
      show();
      box.focus();
    };
    const buttons = [
      button("Send again", () => deliver(letter, false), "primary"),
      button("Take back", edit),
    ];
    const message = {
      id: "",
      time: "",
      from: ville.state.owner,
      to: address,
      text: letter.text,
      state,
      reason,
    };
    return bubbleOf(message, address, state !== "sending" && h("p", { class: "sheet-buttons" }, buttons));
  }

  function show() {
    sending.ariaDisabled = `${!box.value.trim() || !isLive()}`;
    showList(letters, lettersTo(address), (letter) => letter.key, letterOf);
  }

  /** @param {Event} event */
  function hear(event) {
    const { message, why, isReturned } = /** @type {CustomEvent} */ (event).detail;
    if (isReturned) box.value = kept(draft);
    if (why) say(trouble, why);
    show();
    changed(message);
  }

  outcomes.addEventListener(address, hear, { signal });
  box.addEventListener("input", show);
  sendOnEnter(box, send);
  follow(["connection"], show, signal);
  return { box, letters, element: h("div", { class: "composer" }, trouble, box, sending) };
}
