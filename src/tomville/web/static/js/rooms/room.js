// One machine's room: its picture, its name, and the sign that says its link is down.

import { h, say, setText } from "../dom.js";
import { mountOffice } from "../office/office.js";
import { counted, dotted, when } from "../words.js";
import { HERE } from "./places.js";

/** @import { Place } from "./places.js" */

/**
 * @param {string} label
 * @param {HTMLElement} floor
 * @param {Parameters<typeof mountOffice>[1]} page
 */
export function mountRoom(label, floor, page) {
  const [picture, news, details] = [h("div", { class: "picture" }), h("b"), h("span")];
  const sign = h("p", { class: "outage", role: "status", hidden: true }, news, details);
  const contents = [h("h2", {}, label), picture, sign];
  const element = h("div", { class: "room", role: "group", "aria-label": label }, contents);
  floor.append(element);
  // The Board tab has this ville's cards, and not another machine's.
  const office = mountOffice(picture, label === HERE ? page : { ...page, onBoard() {} });

  return {
    ...office,
    element,
    /** @param {Place} place */
    describe({ machine, answers }) {
      sign.hidden = !element.classList.toggle("cut-off", !!machine && machine.state !== "linked");
      if (!machine || sign.hidden) return;
      const { name, state, since, queued, reason } = machine;
      setText(news, state === "lost" ? `No link to ${name} since ${when(since)}.` : `Connecting to ${name}…`);
      const waiting = [queued && counted(queued, "message"), answers && counted(answers, "answer")];
      say(details, dotted([`${waiting.filter(Boolean).join(" and ") || "Nothing"} queued`, reason]));
    },
  };
}
