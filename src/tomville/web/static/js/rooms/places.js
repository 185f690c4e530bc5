// Each machine's share of the state.

import { machineOf } from "../team/machines.js";
import { ville } from "../ville.js";

/** @import { Agent, Machine } from "../records.js" */

/**
 * @typedef {object} Place
 * @property {string} label `here`, or `@MACHINE`.
 * @property {Machine | undefined} machine
 * @property {Agent[]} agents
 * @property {number} needs
 * @property {number} answers The owner's, which wait for the link.
 */

export const HERE = "here";

/** @param {string} name An agent's. */
export function labelOf(name) {
  const machine = machineOf(name);
  return machine ? `@${machine.name}` : HERE;
}

/** @returns {Place[]} This ville's own comes first. */
export function places() {
  const { agents, machines, needs_you } = ville.state;
  return [undefined, ...machines].map((machine) => {
    const label = machine ? `@${machine.name}` : HERE;
    const own = needs_you.filter((need) => labelOf(need.agent) === label);
    const answers = own.filter((need) => "queued" in need).length;
    return {
      label,
      machine,
      agents: agents.filter((agent) => agent.machine === (machine?.name ?? null)),
      needs: own.length - answers,
      answers,
    };
  });
}
