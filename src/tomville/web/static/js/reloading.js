// Reads something again whenever it may have changed, without a flood of calls.

import { refusalOf } from "./api.js";

const REST_MILLISECONDS = 400;

/**
 * @param {() => Promise<unknown>} load Never runs twice at once.
 * @param {(trouble: string) => void} complain
 * @returns {() => Promise<void>} Resolves once a load that began after the call has ended.
 */
export function reloader(load, complain) {
  /** @type {Promise<unknown>} */
  let rested = Promise.resolve();
  /** @type {Promise<void> | null} */
  let waiting = null;

  async function run() {
    waiting = null;
    try {
      await load();
    } catch (error) {
      // The notice says that already, and reconnecting loads again.
      if (refusalOf(error).code !== "unanswered") complain(refusalOf(error).message);
    }
  }

  return () => {
    if (!waiting) {
      waiting = rested.then(run);
      rested = waiting
        .catch(reportError)
        .then(() => new Promise((end) => setTimeout(end, REST_MILLISECONDS)));
    }
    return waiting;
  };
}
