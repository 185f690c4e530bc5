// The team: every agent, its status in words, and what it is on.

import { byId, h, say, setText, showList, withCode } from "../dom.js";
import { nameTag, portrait } from "../faces.js";
import { follow, ville } from "../ville.js";
import { age, AGES_MILLISECONDS } from "../words.js";
import { linkWords } from "./machines.js";
import { detailOf, stateOf, stateTag } from "./states.js";

/** @import { Agent, Machine } from "../records.js" */

/** @param {(name: string) => void} open */
export function mountTeam(open) {
  const [list, advice] = [h("ul", { class: "rows" }), h("p", { class: "empty" })];
  byId("team").append(list, advice);

  /** @param {Agent} agent */
  function rowOf(agent) {
    const { name } = agent;
    const star =
      agent.role === "lead" && h("span", { class: "star", role: "img", "aria-label": "lead" }, " ★");
    const row = h(
      "button",
      {
        type: "button",
        class: "row",
        "data-state": stateOf(agent),
        "aria-haspopup": "dialog",
        onclick: () => open(name),
      },
      portrait(name),
      h("span", { class: "headline" }, nameTag(name), star),
      h(
        "span",
        { class: "aside" },
        stateTag(agent),
        " ",
        h("span", { class: "age" }, agent.since && age(agent.since)),
      ),
      h("span", { class: "detail" }, detailOf(agent)),
    );
    return h("li", {}, row);
  }

  function show() {
    const { agents, machines } = ville.state;
    const teamAt = (/** @type {string | null} */ name) => agents.filter((agent) => agent.machine === name);
    const running = agents.filter((agent) => agent.presence === "running").length;
    setText(byId("team-heading"), running === agents.length ? "Team" : `Team ${running}/${agents.length}`);
    showList(
      list,
      [...teamAt(null), ...machines.flatMap((machine) => [machine, ...teamAt(machine.name)])],
      (each) => ("role" in each ? each.name : `@${each.name}`),
      (each) => ("role" in each ? rowOf(each) : signOf(each)),
    );
    say(advice, agents.length ? "`tmv up` starts the team." : "There are no agents. `tmv new` makes a team.");
    advice.hidden = teamAt(null).some((agent) => agent.presence !== "stopped");
  }

  follow(["state", "faces"], show);
  setInterval(show, AGES_MILLISECONDS);
}

/** @param {Machine} machine */
function signOf(machine) {
  const tone = { linked: "working", connecting: "unknown", lost: "blocked" }[machine.state];
  return h(
    "li",
    { class: "machine" },
    h("h3", {}, machine.name),
    h("span", { class: "toned", "data-tone": tone }, linkWords(machine)),
    machine.state === "lost" && h("p", {}, withCode(machine.reason)),
  );
}
