// All that there is to say of one card, and all that can be done to it.

import { fill, h, showList } from "../dom.js";
import { nameTag } from "../faces.js";
import { keptBox, retype, sendOnEnter } from "../kept.js";
import { reloader } from "../reloading.js";
import { Sheet } from "../sheet.js";
import { offers, onTopics } from "../ville.js";
import { counted, when } from "../words.js";
import { COLUMNS, remarksOn } from "./cards.js";
import { chooser, holders, labelled, openForm } from "./form.js";

/** @import { WholeCard } from "../records.js" */
/** @typedef {{agent: string, branch: string, commits: number, files: number, added: number, removed: number}} Branch */

const MOST_NOTES = 200;

/** @param {string} id */
export async function openCard(id) {
  const sheet = new Sheet(id);
  const load = () => sheet.read("task show", { id, limit: MOST_NOTES });
  /** @type {WholeCard} */
  let card = await load();
  if (!card) return;
  /** @type {Branch[]} */
  let branches = [];
  const reload = reloader(
    async () => {
      card = (await load()) ?? card;
      sheet.update();
    },
    (trouble) => sheet.complain(trouble),
  );

  /** @type {Change} */
  async function change(action, values) {
    const changed = await sheet.carryOut(action, { id, ...values });
    card = { ...card, ...changed };
    sheet.update();
    return Boolean(changed);
  }

  const [about, notes] = [h("div"), h("ol", { class: "notes", "aria-label": "Notes" })];
  fill(sheet.body, about, offers("task move") && controlsFor(sheet, () => card, change), notes);
  sheet.keep(() => {
    showList(
      about,
      [card],
      () => id,
      () => aboutCard(card, branches),
    );
    showList(
      notes,
      [...card.notes.entries()].toReversed(),
      ([at]) => `${at}`,
      ([, note]) => noteOf(note),
    );
  });
  onTopics(["task.", "board."], reload, sheet.signal);
  if (card.column === "review" && offers("board branches")) {
    branches = (await sheet.read("board branches", {})) ?? [];
    sheet.update();
  }
}

/** @typedef {(action: string, values: Record<string, unknown>) => Promise<boolean>} Change */

/**
 * @param {Sheet} sheet
 * @param {() => WholeCard} now
 * @param {Change} change
 */
function controlsFor(sheet, now, change) {
  const columns = Object.entries(COLUMNS).map(([column, label]) => {
    const made = sheet.writer(
      "task move",
      label,
      () => column === now().column || change("task move", { column }),
    );
    sheet.keep(() => made?.setAttribute("aria-pressed", `${column === now().column}`));
    return made;
  });

  // With a button of its own, because the arrow keys change a closed list's choice at every step.
  const agent = chooser([...new Set([...holders(), now().agent ?? ""])], now().agent ?? "");
  const assign = () =>
    agent.value
      ? change("task give", { agent: agent.value, tell: !agent.value.includes("@") })
      : change("task release", {});
  const assigning = sheet.writer("task give", "Assign", assign, {
    when: () => agent.value !== (now().agent ?? ""),
  });

  const note = keptBox(`note/${now().id}`, {
    "aria-label": "Note",
    placeholder: "A note, or why it is blocked",
    rows: 2,
  });
  const withNote = (/** @type {string} */ action, /** @type {string} */ name) => async () => {
    const text = note.value;
    if (!text.trim() && action !== "task unblock") {
      note.focus();
      sheet.complain(
        action === "task block" ? "Write what it is stuck on, then press Block." : "Write the note first.",
      );
    } else if ((await change(action, { [name]: text.trim() || undefined })) && note.value.startsWith(text)) {
      retype(note, note.value.slice(text.length));
    }
  };
  const noting = sheet.writer("task note", "Add note", withNote("task note", "text"), { look: "primary" });
  const isOpen = () => now().column !== "done";
  const blocking = sheet.writer("task block", "Block", withNote("task block", "reason"), {
    look: "danger",
    when: isOpen,
  });
  const unblocking = sheet.writer("task unblock", "Unblock", withNote("task unblock", "note"));
  sheet.keep(() => {
    blocking?.toggleAttribute("hidden", Boolean(now().blocked));
    unblocking?.toggleAttribute("hidden", !now().blocked);
  });
  sheet.offer(
    noting,
    blocking,
    unblocking,
    sheet.writer("task edit", "Edit", () => openForm(now(), openCard)),
  );
  sheet.dialog.querySelector("footer")?.prepend(note);
  sendOnEnter(note, () => noting?.click());
  agent.addEventListener("change", () => sheet.update());
  return [
    h("div", { class: "segments", role: "group", "aria-label": "Column" }, columns),
    h("div", { class: "side-by-side" }, labelled("Agent", agent), assigning),
  ];
}

/**
 * @param {WholeCard} card
 * @param {Branch[]} branches
 */
function aboutCard(card, branches) {
  const branch = card.column === "review" && branches.find((each) => each.agent === card.agent);
  const isLink = /^https?:\/\//.test(card.url ?? "");
  const facts = {
    Column: COLUMNS[card.column],
    Holder: card.agent ? nameTag(card.agent) : "nobody",
    Made: `by ${card.created_by}, ${when(card.created)}`,
    Blocked: card.blocked,
    Needs: card.depends_on.join(", "),
    "Holds up": card.needed_by.join(", "),
    Branch:
      branch &&
      `${branch.branch}: ${counted(branch.commits, "commit")}, ${counted(branch.files, "file")}, +${branch.added} -${branch.removed}`,
    Issue: isLink && h("a", { href: card.url, target: "_blank", rel: "noreferrer" }, card.url),
  };
  const rows = Object.entries(facts).flatMap(([label, fact]) =>
    fact ? [h("dt", {}, label), h("dd", {}, fact)] : [],
  );
  return h(
    "div",
    { class: "about-card" },
    h("h3", { dir: "auto" }, card.title),
    h("p", { class: "chips" }, remarksOn({ ...card, blocked: null })),
    h("dl", { class: "facts" }, rows),
    card.body && h("p", { class: "prose quoted", dir: "auto" }, card.body),
  );
}

/** @param {WholeCard["notes"][number]} note */
function noteOf(note) {
  const head = h("p", { class: "byline" }, nameTag(note.from), " ", when(note.time));
  return h("li", {}, head, h("p", { class: "prose quoted", dir: "auto" }, note.text));
}
