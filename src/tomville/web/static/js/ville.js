// What the page knows of the ville, and who wants to hear when that changes.

/** @import { Entry, Face, Hello, JournalEvent, State } from "./records.js" */
/** @typedef {"connecting" | "live" | "lost" | "refused"} Connection */

/**
 * @typedef {object} News
 * @property {Hello} hello
 * @property {State} state
 * @property {Entry[]} entries
 * @property {Record<string, Face>} faces
 * @property {JournalEvent} journal
 * @property {{seq: number}} reset The journal is another one: a restored ville's, or a new demo's.
 * @property {{message: string}} trouble Why the store cannot be read; empty when it can.
 * @property {Connection} connection
 */

/** The latest of each. No view is built before `hello` and `state` have come. */
export const ville = /** @type {News} */ (
  /** @type {unknown} */ ({ entries: [], faces: {}, trouble: { message: "" }, connection: "connecting" })
);

const listeners = new EventTarget();

/**
 * @template {keyof News} Name
 * @param {Name} name
 * @param {News[Name]} news
 */
export function publish(name, news) {
  ville[name] = news;
  listeners.dispatchEvent(new Event(name));
}

/**
 * @param {(keyof News)[]} names
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal] Ends the listening.
 */
export function on(names, listener, signal) {
  for (const name of names) listeners.addEventListener(name, listener, { signal });
}

/**
 * As `on`, and once now.
 * @param {(keyof News)[]} names
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function follow(names, listener, signal) {
  on(names, listener, signal);
  listener();
}

/**
 * Hears of the events whose type starts so, and of each reconnection, since a read may have failed meanwhile.
 * @param {string[]} topics
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function onTopics(topics, listener, signal) {
  on(["journal"], () => topics.some((topic) => ville.journal.type.startsWith(topic)) && listener(), signal);
  on(["connection", "reset"], () => isLive() && listener(), signal);
}

export function isLive() {
  return ville.connection === "live";
}

/**
 * A read-only link is offered nothing that writes, and nobody the actions of an app that is off.
 * @param {string} action
 */
export function offers(action) {
  return action in ville.hello.actions;
}

/** @param {string} name */
export function agentNamed(name) {
  return ville.state.agents.find((agent) => agent.name === name);
}
