// One agent: how it is doing, and its screen.

import { button, fill, h, showList } from "../dom.js";
import { portrait } from "../faces.js";
import { Sheet } from "../sheet.js";
import { linkTo } from "../views.js";
import { agentNamed, offers } from "../ville.js";
import { age, dotted } from "../words.js";
import { screenOf } from "./screen.js";
import { detailOf, stateTag } from "./states.js";

/** @param {string} name */
export function openAgent(name) {
  const sheet = new Sheet(name, { lead: portrait(name), wide: true });
  const about = h("div");
  fill(sheet.body, about, screenOf(name, sheet));
  sheet.keep(() => {
    const agent = agentNamed(name);
    fill(sheet.aside, agent && [stateTag(agent), agent.since && ` ${age(agent.since)}`]);
    const lines = agent ? [dotted([detailOf(agent), agent.branch])] : [`${name} has left the team.`];
    showList(about, lines, String, (line) => h("p", { class: "prose" }, line));
  });
  const write = () => {
    sheet.close();
    location.assign(linkTo("chat", name));
  };
  sheet.offer(
    offers("conversation") && button(offers("send") ? "Write to it" : "Conversation", write, "primary"),
  );
  return sheet;
}
