// Making a card, or editing one.

import { fill, h } from "../dom.js";
import { keptBox, retype, sendOnEnter } from "../kept.js";
import { Sheet } from "../sheet.js";
import { toast } from "../telling.js";
import { ville } from "../ville.js";
import { when } from "../words.js";
import { PRIORITIES } from "./cards.js";

/** @import { WholeCard } from "../records.js" */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  control.ariaLabel = label;
  return h("label", { class: "labelled" }, h("span", { "aria-hidden": "true" }, label), control);
}

/** Everybody who can hold a card, and "" for nobody. Other machines share only a board on GitHub. */
export function holders() {
  const { agents, board, owner } = ville.state;
  return [
    "",
    ...agents.filter(({ machine }) => !machine || board === "github").map(({ name }) => name),
    owner,
  ];
}

/**
 * @param {string[]} values
 * @param {string} chosen
 */
export function chooser(values, chosen) {
  const options = values.map((value) =>
    h("option", { value, selected: value === chosen }, value || "nobody"),
  );
  return h("select", { class: "field" }, options);
}

/**
 * @param {WholeCard | null} card Null for a new one.
 * @param {(id: string) => unknown} saved
 */
export function openForm(card, saved) {
  const [action, name] = card ? ["task edit", `card/${card.id}`] : ["task new", "card/new"];
  const sheet = new Sheet(card ? `Edit ${card.id}` : "New card");
  const title = keptBox(`${name}/title`, { placeholder: "What is to be done?" });
  const body = keptBox(`${name}/body`, { rows: 4, class: "field tall" });
  const priority = chooser(PRIORITIES, card?.priority ?? "normal");
  const agent = chooser(holders(), "");
  const due = keptBox(`${name}/due`, {
    placeholder: card?.due ? `${when(card.due)}, or none` : "friday 17:00",
  });
  title.value ||= card?.title ?? "";
  body.value ||= card?.body ?? "";

  async function save() {
    const typed = {
      title: title.value,
      body: body.value,
      priority: priority.value,
      agent: agent.value,
      due: due.value.trim(),
    };
    /** @type {Record<string, string | undefined>} */
    const before = { title: card?.title, body: card?.body, priority: card?.priority };
    // Only what the owner changed, so that an agent's edit of another field meanwhile is not undone.
    const changes = Object.entries(typed).filter(([field, value]) => value !== (before[field] ?? ""));
    const result = changes.length
      ? await sheet.carryOut(action, { id: card?.id, ...Object.fromEntries(changes) })
      : card;
    if (!result) return;
    for (const box of [title, body, due]) retype(box, "");
    const isStillOpen = !sheet.signal.aborted;
    sheet.close();
    if (!card) toast(`${result.id} is in Todo.`, "working");
    if (isStillOpen) saved(result.id);
  }

  const saving = sheet.writer(action, card ? "Save" : "Add to Todo", save, {
    look: "primary",
    when: () => title.value.trim(),
  });
  const choices = [labelled("Priority", priority), !card && labelled("Agent", agent), labelled("Due", due)];
  fill(
    sheet.body,
    labelled("Title", title),
    labelled("Details", body),
    h("div", { class: "side-by-side" }, choices),
  );
  sheet.offer(saving);
  title.addEventListener("input", () => sheet.update());
  for (const box of [title, due]) sendOnEnter(box, () => saving?.click());
  title.focus();
}
