// The links to other machines, in words. Their agents are called NAME@MACHINE.

import { ville } from "../ville.js";
import { counted, dotted, when } from "../words.js";

/** @import { Machine } from "../records.js" */

/** @param {string} name An agent's. */
export function machineOf(name) {
  return ville.state.machines.find((machine) => name.endsWith(`@${machine.name}`));
}

/**
 * @param {string} name An agent's.
 * @returns {string} Why it cannot be reached; empty if it can.
 */
export function outageOf(name) {
  const machine = machineOf(name);
  if (!machine || machine.state === "linked") return "";
  if (machine.state === "connecting") return `Connecting to ${machine.name}…`;
  return `No link to ${machine.name} since ${when(machine.since)}: ${machine.reason}`;
}

/** @param {Machine} machine */
export function linkWords({ state, since, queued }) {
  return dotted([
    state === "lost" ? `no link since ${when(since)}` : state,
    queued && `${counted(queued, "message")} queued`,
  ]);
}
