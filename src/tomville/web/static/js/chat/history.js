// The messages of one conversation that the page holds: the newest page, and as many before it as were asked for.

import { read } from "../api.js";
import { offers, ville } from "../ville.js";

/** @import { Message } from "../records.js" */

const PAGE = 50;

export class History {
  /** @type {Message[]} Oldest first. */
  messages = [];
  /** @type {Message[]} */
  scheduled = [];
  hasEarlier = false;
  isLoaded = false;

  /** @param {string} address */
  constructor(address) {
    this.address = address;
  }

  async loadNewest() {
    const [newest, scheduled] = await Promise.all([this.#page(), this.#scheduled()]);
    // If more than a page has come since the last look, what is held does not join on to it.
    if (!this.messages.some((held) => held.id === newest[0]?.id)) {
      const sentMeanwhile = this.messages.filter((held) => numberOf(held) > numberOf(newest.at(-1)));
      [this.messages, this.hasEarlier] = [sentMeanwhile, newest.length === PAGE];
    }
    this.merge(newest);
    [this.scheduled, this.isLoaded] = [scheduled, true];
  }

  async loadEarlier() {
    const before = this.messages[0]?.id;
    const earlier = await this.#page(before);
    if (before !== this.messages[0]?.id) return;
    this.hasEarlier = earlier.length === PAGE;
    this.merge(earlier);
  }

  /** @param {Message[]} messages Each replaces the one with its id. */
  merge(messages) {
    const byId = new Map([...this.messages, ...messages].map((message) => [message.id, message]));
    this.messages = [...byId.values()].sort((a, b) => numberOf(a) - numberOf(b));
  }

  /** Keeps up the messages that are too old to be read again. */
  followJournal() {
    const { type, id, state, reason } = ville.journal;
    const held = type === "message.state" && this.messages.find((message) => message.id === id);
    if (held) Object.assign(held, { state, reason });
  }

  /**
   * @param {string} [before]
   * @returns {Promise<Message[]>}
   */
  #page(before) {
    return read("conversation", { target: this.address, before, limit: PAGE });
  }

  async #scheduled() {
    /** @type {(Message & {next: string, every: string})[]} */
    const all = offers("scheduled list") ? await read("scheduled list") : [];
    return all
      .filter(({ from, to }) => [from, to].includes(this.address))
      .map((each) => ({ ...each, time: each.next, reason: each.every && `every ${each.every}` }));
  }
}

/** @param {Message} [message] */
function numberOf(message) {
  return Number(message?.id.slice(1) ?? 0);
}
