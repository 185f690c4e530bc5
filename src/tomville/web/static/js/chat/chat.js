// Conversations: each agent's and each channel's.

import { read } from "../api.js";
import { byId, fill, h, showList, withCode } from "../dom.js";
import { nameTag, portrait } from "../faces.js";
import { kept } from "../kept.js";
import { reloader } from "../reloading.js";
import { toast } from "../telling.js";
import { isShown, linkTo, narrow, onView, setBadge, subject } from "../views.js";
import { follow, offers, onTopics, ville } from "../ville.js";
import { age } from "../words.js";
import { onOutbox, strandedTo } from "./outbox.js";
import { Thread } from "./thread.js";

/** @import { Conversation } from "../records.js" */

export function mountChat() {
  const view = byId("chat-view");
  const list = h("ul", { class: "rows" });
  const nobody = h(
    "p",
    { class: "empty" },
    withCode("There is nobody to write to yet. `tmv create` adds an agent."),
  );
  const place = h("div", { class: "thread" });
  fill(
    view,
    h(
      "nav",
      { class: "panel people", "aria-label": "Conversations" },
      h("h2", { class: "heading" }, "Conversations"),
      list,
      nobody,
    ),
    place,
  );
  /** @type {Conversation[]} */
  let listed = [];
  /** @type {Thread | null} */
  let thread = null;

  const reload = reloader(
    async () => {
      if (!offers("conversations")) return;
      listed = await read("conversations");
      show();
    },
    (trouble) => toast(trouble, "blocked"),
  );

  function show() {
    const unread = listed.reduce((sum, each) => sum + each.unread, 0);
    const stranded = listed.flatMap((each) => strandedTo(each.address)).length;
    setBadge("chat", unread + stranded, stranded ? "unread or not sent" : "unread");
    if (!isShown("chat")) return;
    const first = listed.find((each) => each.unread) ?? listed[0];
    const address = subject() || (narrow.matches ? "" : (thread?.address ?? first?.address ?? ""));
    if (address !== (thread?.address ?? "")) {
      thread?.close();
      thread = address ? new Thread(address, place, reload) : null;
    }
    thread?.setUnread(listed.find((each) => each.address === address)?.unread ?? 0);
    view.classList.toggle("in-thread", Boolean(thread));
    nobody.hidden = listed.length > 0;
    showList(
      list,
      listed,
      (each) => each.address,
      (each) => h("li", {}, rowOf(each, each.address === address)),
    );
  }

  follow(["state", "faces"], show);
  onOutbox(show);
  onTopics(["message.", "agent.arrived", "agent.left"], reload);
  onView(() => {
    show();
    if (!isShown("chat")) return;
    reload();
    thread?.reload();
  });
  addEventListener("hashchange", () => subject() && isShown("chat") && thread?.focus());
}

/**
 * @param {Conversation} conversation
 * @param {boolean} isOpen
 */
function rowOf({ address, unread, last }, isOpen) {
  const draft = !isOpen && kept(`draft/${address}`).trim();
  const sender = last?.from === address ? "" : last?.from === ville.state.owner ? "you: " : `${last?.from}: `;
  const [stranded] = strandedTo(address);
  const unsent = stranded ? `! may not be sent: ${stranded.text}` : draft && `draft: ${draft}`;
  const preview = unsent || (last ? sender + last.text : "no messages");
  const badge =
    unread > 0 && h("b", { class: "badge" }, `${unread}`, h("span", { class: "unseen" }, " unread"));
  return h(
    "a",
    { class: "row", href: linkTo("chat", address), "aria-current": isOpen && "true" },
    portrait(address),
    h("span", { class: "headline" }, nameTag(address)),
    h("span", { class: "aside" }, badge, " ", last && age(last.time)),
    h("span", { class: "detail" }, preview.slice(0, 200)),
  );
}
