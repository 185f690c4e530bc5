// Calls Tomville's actions.

import { keyHeader } from "./session.js";
import { isLive, ville } from "./ville.js";

const READ_MILLISECONDS = 15_000;
// Starting agents and sending mail take a while.
const WRITE_MILLISECONDS = 120_000;

export class Refusal extends Error {
  /**
   * @param {string} code `unanswered` if nobody knows whether it was carried out.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The last write that got no answer. Trying it again uses its key, so it is carried out at most once. */
let unanswered = { write: "", key: "" };
let losing = new AbortController();

/** A request that hangs on a dead connection must not arrive whenever that recovers. */
export function abandonCalls() {
  losing.abort();
  losing = new AbortController();
}

export function newKey() {
  // `crypto.randomUUID` is missing from a page that came over plain HTTP.
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * Resolves to what `tmv ACTION --json` prints, or rejects with a Refusal. Nothing is ever queued or retried.
 * @param {string} action Such as `task new`.
 * @param {Record<string, unknown>} [values]
 * @param {string} [key] Makes a write that is repeated count once.
 * @returns {Promise<any>}
 */
export async function call(action, values = {}, key = "") {
  if (ville.hello.actions[action] !== "POST") return read(action, values);
  if (!isLive()) throw new Refusal("disconnected", "Not connected, so nothing was done.");
  const [path, body] = [pathOf(action), JSON.stringify(values)];
  key ||= unanswered.write === path + body ? unanswered.key : newKey();
  unanswered = { write: "", key: "" };
  const headers = { ...keyHeader(), "Content-Type": "application/json", "Idempotency-Key": key };
  try {
    return await ask(path, { method: "POST", headers, body }, WRITE_MILLISECONDS);
  } catch (error) {
    if (refusalOf(error).code === "unanswered") unanswered = { write: path + body, key };
    throw error;
  }
}

/**
 * Only looks, even with an action that could also write.
 * @param {string} action
 * @param {Record<string, unknown>} [values]
 * @returns {Promise<any>}
 */
export function read(action, values = {}) {
  return ask(`${pathOf(action)}?${queryOf(values)}`, { headers: keyHeader() }, READ_MILLISECONDS);
}

/**
 * Any other error is a fault of the page's, and is thrown on.
 * @param {unknown} error
 */
export function refusalOf(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** @param {string} action */
function pathOf(action) {
  return `api/v1/${action.replaceAll(" ", "/")}`;
}

/** @param {Record<string, unknown>} values */
export function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return new URLSearchParams(
    given.flatMap(([name, value]) => [value].flat().map((each) => [name, `${each}`])),
  );
}

/**
 * @param {string} address
 * @param {RequestInit} options
 * @param {number} patience
 */
async function ask(address, options, patience) {
  const signal = AbortSignal.any([losing.signal, AbortSignal.timeout(patience)]);
  let refused;
  try {
    const response = await fetch(address, { ...options, signal, cache: "no-store" });
    const result = await response.json();
    if (response.ok) return result;
    refused = result.error;
  } catch {
    // As for a tunnel's own error, nobody knows how far the call got.
  }
  if (typeof refused?.code === "string") throw new Refusal(refused.code, refused.message);
  throw new Refusal("unanswered", "Tomville did not answer. Trying again is safe.");
}
