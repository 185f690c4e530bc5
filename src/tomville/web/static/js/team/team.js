// The team: every agent, its status in words, and what it is on.

import { byId, h, setText, showList } from "../dom.js";
import { nameTag, portrait } from "../faces.js";
import { follow, ville } from "../ville.js";
import { age } from "../words.js";
import { detailOf, stateOf, stateTag } from "./states.js";

/** @import { Agent } from "../records.js" */

const AGES_MILLISECONDS = 20_000;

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
    const { agents } = ville.state;
    const running = agents.filter((agent) => agent.presence === "running").length;
    setText(byId("team-heading"), running === agents.length ? "Team" : `Team ${running}/${agents.length}`);
    showList(list, agents, (agent) => agent.name, rowOf);
    setText(
      advice,
      agents.length ? "`tmv up` starts the team." : "There are no agents. `tmv new` makes a team.",
    );
    advice.hidden = agents.some((agent) => agent.presence !== "stopped");
  }

  follow(["state", "faces"], show);
  setInterval(show, AGES_MILLISECONDS);
}
