// The page's one connection. It resumes after the last event of the journal that it saw.

import { queryOf } from "./api.js";
import { keyHeader } from "./session.js";

/** @import { Connection } from "./ville.js" */

const FIRST_PATIENCE_SECONDS = 10;
const PINGS_MISSED = 2.5;
const RETRY_MILLISECONDS = [250, 500, 1000, 2000, 3000];

/**
 * @param {object} page
 * @param {() => object | null} page.size Of the picture; null for none.
 * @param {(name: string, data: any) => void} page.receive
 * @param {(connection: Connection) => void} page.report
 * @returns {() => void} To be called when the size may have changed.
 */
export function openStream({ size, receive, report }) {
  /** @type {number | undefined} */
  let since;
  /** @type {string | undefined} */
  let project;
  let current = new AbortController();
  let [failures, retry, patience, sizeInUse] = [0, 0, FIRST_PATIENCE_SECONDS, ""];

  async function connect() {
    current.abort();
    clearTimeout(retry);
    const own = (current = new AbortController());
    let watchdog = 0;
    const expectMore = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => own.abort(), patience * 1000);
    };
    sizeInUse = JSON.stringify(size());
    const address = `page/stream?${queryOf({ since, ...size() })}`;
    expectMore();
    const asking = fetch(address, { headers: keyHeader(), signal: own.signal, cache: "no-store" });
    const response = await asking.catch(() => null);
    if (response?.ok && response.body) {
      for await (const [name, data] of eventsOf(response.body, expectMore)) {
        if (own === current) hear(name, data);
        // Only now is it known how long a silence may last.
        if (name === "hello") expectMore();
      }
    }
    clearTimeout(watchdog);
    if (own !== current) return;
    // Even a refused page goes on trying: the new link, opened in another tab, renews its cookie too.
    report(response?.status === 401 ? "refused" : "lost");
    retry = setTimeout(connect, RETRY_MILLISECONDS[Math.min(failures++, RETRY_MILLISECONDS.length - 1)]);
  }

  /**
   * @param {string} name
   * @param {any} data
   */
  function hear(name, data) {
    if (name === "state" && data.project !== (project ??= data.project)) return startAgain();
    if (name === "hello") patience = data.ping_seconds * PINGS_MISSED;
    if (name === "journal" || name === "reset") since = data.seq;
    if (name === "state") since ??= data.seq;
    try {
      receive(name, data);
      if (name === "state") {
        failures = 0;
        report("live");
      }
    } catch (error) {
      reportError(error);
    }
  }

  /** Another ville has this address now. Its T1 and its boss are not those of the open dialogs and drafts. */
  function startAgain() {
    current.abort();
    current = new AbortController();
    report("connecting");
    location.reload();
  }

  // Loopback works with no network, so the only way to know is to try.
  for (const change of ["online", "offline"]) addEventListener(change, connect);
  // A phone that has slept holds a connection that is long dead.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
  return () => {
    if (JSON.stringify(size()) !== sizeInUse) connect();
  };
}

/**
 * Server-sent events, until the stream ends or breaks. EventSource would hide the status, and every event
 * whose name it was not told.
 * @param {ReadableStream} body
 * @param {() => void} onBytes
 * @returns {AsyncGenerator<[string, any]>}
 */
async function* eventsOf(body, onBytes) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    onBytes();
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const fields = new Map(
        block.split("\n").map((line) => [line.split(":", 1)[0], line.replace(/^\w+: ?/, "")]),
      );
      const [name, data] = [fields.get("event"), fields.get("data")];
      if (name && data) yield [name, JSON.parse(data)];
    }
  }
}
