// How an agent is doing, in words.

import { h } from "../dom.js";
import { ville } from "../ville.js";
import { counted, dotted } from "../words.js";
import { machineOf, outageOf } from "./machines.js";

/** @import { Agent } from "../records.js" */

/**
 * A mark and a word for each, so that none depends on its colour.
 * @type {Record<string, [mark: string, word: string, tone: string]>}
 */
const STATES = {
  working: ["●", "working", "working"],
  blocked: ["!", "BLOCKED", "blocked"],
  done: ["✓", "done", "done"],
  idle: ["○", "idle", "idle"],
  unknown: ["?", "unknown", "unknown"],
  starting: ["…", "starting", "unknown"],
  stopped: ["-", "stopped", "dim"],
  crashed: ["×", "CRASHED", "blocked"],
  unlinked: ["~", "no link", "dim"],
};

/** @param {Agent} agent */
export function stateOf(agent) {
  if (outageOf(agent.name)) return "unlinked";
  const state = agent.presence === "running" ? agent.status : agent.presence;
  return Object.hasOwn(STATES, state) ? state : "unknown";
}

/** @param {Agent} agent */
export function stateTag(agent) {
  const [mark, word, tone] = STATES[stateOf(agent)];
  return h(
    "span",
    { class: "toned", "data-tone": tone },
    h("span", { "aria-hidden": "true" }, `${mark} `),
    word,
  );
}

/** @param {Agent} agent */
function taskOf({ name, task }) {
  // Each ville numbers its own cards.
  const { cards } = machineOf(name) ?? ville.state;
  return task ? `${task} ${cards.find((card) => card.id === task)?.title ?? ""}` : "";
}

/** @param {Agent} agent */
export function detailOf(agent) {
  const state = stateOf(agent);
  return dotted([
    state === "blocked" && agent.detail,
    agent.unread && `${agent.unread} unread`,
    state === "working" && agent.tool,
    agent.subagents && counted(agent.subagents, "helper"),
    agent.presence === "running" && !agent.hooks && "no hooks",
    taskOf(agent) || dotted([agent.short_title || agent.role, agent.kind]),
  ]);
}
