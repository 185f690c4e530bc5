// One conversation on the page. A message counts as read once its end has been shown to somebody who is there.

import { call } from "../api.js";
import { button, fill, h, setText, showList } from "../dom.js";
import { nameTag, portrait, titleOf } from "../faces.js";
import { icon } from "../icons.js";
import { reloader } from "../reloading.js";
import { outageOf } from "../team/machines.js";
import { stateTag } from "../team/states.js";
import { announce } from "../telling.js";
import { isShown, linkTo, narrow } from "../views.js";
import { agentNamed, isLive, offers, on, onTopics, ville } from "../ville.js";
import { dotted } from "../words.js";
import { bubbleOf } from "./bubbles.js";
import { composerFor } from "./composer.js";
import { History } from "./history.js";
import { isUnderWay, lettersTo } from "./outbox.js";

/** @import { Message } from "../records.js" */

// What arrives later than this after the last key or tap may be shown to an empty chair.
const ATTENDED_MILLISECONDS = 15_000;
const NEAR_END_PIXELS = 48;

/** @type {Set<string>} Messages that cannot be a letter under way. Like the letters, it outlasts a thread. */
const known = new Set();

export class Thread {
  #history;
  #composer;
  #closing = new AbortController();
  #head = h("header");
  #bubbles = h("ol", { class: "bubbles" });
  #remark = h("p", { class: "empty" });
  #earlier = button("Earlier messages", () => this.#showEarlier());
  #scroller = h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Messages" });
  #unread = 0;
  #touched = Date.now();
  /** @type {Set<string>} Those that were unread when they were first shown. */
  #fresh = new Set();

  /**
   * @param {string} address
   * @param {HTMLElement} place
   * @param {() => unknown} wasRead
   */
  constructor(address, place, wasRead) {
    const { signal } = this.#closing;
    const complain = (/** @type {string} */ trouble) => setText(this.#remark, trouble);
    this.address = address;
    this.place = place;
    this.#history = new History(address);
    this.#composer = offers("send") ? composerFor(address, signal, (message) => this.#sent(message)) : null;
    this.reload = reloader(() => this.#loadNewest(), complain);
    this.loadEarlier = reloader(() => this.#history.loadEarlier(), complain);
    this.markAsRead = reloader(async () => (await this.#markShown()) && wasRead(), complain);
    this.#earlier.hidden = true;
    fill(this.#scroller, this.#earlier, this.#bubbles, this.#composer?.letters, this.#remark);
    fill(place, this.#head, this.#scroller, this.#composer?.element);

    on(["journal"], () => this.#history.followJournal(), signal);
    // Why a message waits depends on what its agent is doing.
    on(
      ["state"],
      () => this.#history.messages.some(({ state }) => state === "queued") && this.reload(),
      signal,
    );
    on(["state", "faces"], () => this.#showHead(), signal);
    onTopics(["message.", "schedule."], this.reload, signal);
    for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) {
      addEventListener(type, () => this.#attend(), { signal, passive: true });
    }
    this.#scroller.addEventListener("scroll", this.markAsRead);
    this.#showHead();
    this.reload();
  }

  close() {
    this.#closing.abort();
    fill(this.place);
  }

  /** On a phone the keyboard would cover what there is to read. */
  focus() {
    ((!narrow.matches && this.#composer?.box) || this.#scroller).focus({ preventScroll: true });
  }

  /** @param {number} count */
  setUnread(count) {
    this.#unread = count;
    if (count) this.markAsRead();
  }

  async #loadNewest() {
    if (!isShown("chat")) return;
    const [history, scroller] = [this.#history, this.#scroller];
    const [wasLoaded, lastId] = [history.isLoaded, history.messages.at(-1)?.id];
    await history.loadNewest();
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PIXELS;
    this.#show();
    if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
    const last = history.messages.at(-1);
    if (!wasLoaded) this.#bubbles.querySelector("[data-state=new]")?.scrollIntoView();
    else if (last && last.id !== lastId && last.from !== ville.state.owner)
      announce(`${last.from}: ${last.text}`);
    this.markAsRead();
  }

  async #showEarlier() {
    await this.loadEarlier();
    const fromEnd = this.#scroller.scrollHeight - this.#scroller.scrollTop;
    this.#show();
    this.#scroller.scrollTop = this.#scroller.scrollHeight - fromEnd;
  }

  /** @param {Message} [message] */
  #sent(message) {
    // The stream may have been quicker, and know more.
    if (message && !this.#history.messages.some(({ id }) => id === message.id))
      this.#history.merge([message]);
    if (message) known.add(message.id);
    this.#show();
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  #show() {
    const { messages, scheduled, hasEarlier } = this.#history;
    for (const { id } of this.#unreadMessages()) this.#fresh.add(id);
    showList(
      this.#bubbles,
      [...this.#withoutEchoes(messages), ...scheduled],
      ({ id }) => id,
      (message) => {
        const isPlainlyRead = message.to === ville.state.owner && message.state === "delivered";
        const state = this.#fresh.has(message.id) ? "new" : isPlainlyRead ? "" : message.state;
        return bubbleOf(state === message.state ? message : { ...message, state, reason: "" }, this.address);
      },
    );
    this.#earlier.hidden = !hasEarlier;
    const isEmpty = !this.#scroller.querySelector(".bubble");
    setText(
      this.#remark,
      isEmpty ? `No messages yet. What ${titleOf(this.address)} sends and is sent shows here.` : "",
    );
  }

  /**
   * The stream can bring a message before its letter is answered, and it must not show as two.
   * @param {Message[]} messages
   */
  #withoutEchoes(messages) {
    const own = messages.filter(({ id, from }) => from === ville.state.owner && !known.has(id));
    const echoes = lettersTo(this.address)
      .filter(isUnderWay)
      .map((letter) => own.filter(({ text }) => text.trim() === letter.text.trim()).at(-1));
    const others = messages.filter((message) => !echoes.includes(message));
    for (const { id } of others) known.add(id);
    return others;
  }

  #showHead() {
    const { address } = this;
    const agent = agentNamed(address);
    const channel = address.startsWith("channel:") && "a channel: everyone can read it, and it wakes nobody";
    const about = outageOf(address) || dotted([agent?.short_title || agent?.role, agent?.kind, channel]);
    const back = h(
      "a",
      { class: "button bare", href: linkTo("chat"), "aria-label": "All conversations" },
      icon("back"),
    );
    const row = h(
      "div",
      { class: "row" },
      portrait(address),
      h("h2", { class: "headline" }, nameTag(address)),
      h("span", { class: "aside" }, agent && stateTag(agent)),
      h("span", { class: "detail" }, about),
    );
    showList(
      this.#head,
      [back, row],
      ({ tagName }) => tagName,
      (element) => element,
    );
  }

  #unreadMessages() {
    const { messages } = this.#history;
    const { owner } = ville.state;
    const posts = messages.filter(({ state, from }) => state === "posted" && from !== owner);
    // An agent's conversation shows its posts too, which are read in their channel.
    if (this.address.startsWith("channel:")) return posts.slice(Math.max(0, posts.length - this.#unread));
    return messages.filter(({ to, state }) => to === owner && ["queued", "unconfirmed"].includes(state));
  }

  #attend() {
    this.#touched = Date.now();
    if (this.#unread) this.markAsRead();
  }

  /** @returns {Promise<boolean>} Whether any was marked. */
  async #markShown() {
    const isAttended =
      Date.now() - this.#touched < ATTENDED_MILLISECONDS && !document.querySelector("dialog");
    if (!this.#composer || !isAttended || !isShown("chat") || !isLive()) return false;
    const frame = this.#scroller.getBoundingClientRect();
    const shown = this.#unreadMessages().filter(({ id }) => {
      const end = this.#bubbles
        .querySelector(`[data-key="${CSS.escape(id)}"]`)
        ?.getBoundingClientRect().bottom;
      return end && end > frame.top && end <= frame.bottom + 1;
    });
    // Reading a post reads those before it.
    for (const { id } of shown[0]?.state === "posted" ? shown.slice(-1) : shown) {
      this.#history.merge(await call("inbox", { id }));
    }
    return shown.length > 0;
  }
}
