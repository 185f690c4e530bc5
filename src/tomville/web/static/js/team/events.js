// The events, newest first.

import { byId, h, showList } from "../dom.js";
import { nameTag } from "../faces.js";
import { follow, ville } from "../ville.js";

/** @import { Entry } from "../records.js" */

export function mountEvents() {
  const list = h("ol", { tabindex: 0, "aria-labelledby": "events-heading" });
  const calm = h("p", { class: "empty" }, "Nothing has happened yet.");
  byId("events").append(calm, list);
  follow(["entries", "faces"], () => {
    calm.hidden = ville.entries.length > 0;
    const numbered = [...ville.entries.toReversed().entries()];
    showList(
      list,
      numbered,
      ([at]) => `${at}`,
      ([, entry]) => lineOf(entry),
    );
  });
}

/** @param {Entry} entry */
function lineOf({ time, who, text, colour }) {
  const words = who && text.startsWith(who) ? [nameTag(who, who), text.slice(who.length)] : text;
  return h(
    "li",
    {},
    h("time", {}, time),
    h("span", { class: "toned", "data-tone": colour, title: text }, words),
  );
}
