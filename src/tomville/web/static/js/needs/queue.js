// Needs you: the queue. A row only opens its dialog, so nothing is decided by a tap on one that has moved.

import { read, refusalOf } from "../api.js";
import { button, byId, h, setText, showList, withCode } from "../dom.js";
import { nameTag, portrait } from "../faces.js";
import { icon } from "../icons.js";
import { outageOf } from "../team/machines.js";
import { announce, toast } from "../telling.js";
import { follow, ville } from "../ville.js";
import { age, AGES_MILLISECONDS, counted } from "../words.js";
import { openDraft } from "./draft.js";
import { openMessage } from "./message.js";
import { openRequest } from "./request.js";
import { identity, openHelp, openStuck } from "./stuck.js";

/** @import { Need } from "../records.js" */
/** @import { Sheet } from "../sheet.js" */

/** @type {Record<string, string>} */
const WORDS = {
  message: "wrote",
  undelivered: "has mail stuck",
  draft: "has a mail",
  help: "needs help",
  blocked: "is blocked",
  elsewhere: "waits",
};

let opening = "";
/** @type {(name: string) => void} */
let selectAgent;

/** @param {(name: string) => void} onAgent Hears whose need is opened. */
export function mountNeeds(onAgent) {
  selectAgent = onAgent;
  const list = h("ul", { class: "rows" });
  const calm = calmRow();
  byId("needs").append(list, calm);
  let known = new Set(ville.state.needs_you.map(identity));

  function show() {
    const needs = ville.state.needs_you;
    calm.hidden = needs.length > 0;
    byId("needs").classList.toggle("calling", needs.length > 0);
    setText(byId("needs-heading"), needs.length ? `Needs you ${needs.length}` : "Needs you");
    showList(list, needs, identity, (need) => h("li", {}, rowOf(need)));
    if (needs.length) showList(byId("first-need"), needs.slice(0, 1), identity, rowOf);
    else showList(byId("first-need"), ["calm"], String, () => calmRow(ville.entries.at(-1)?.text));
    const fresh = needs.filter((need) => !known.has(identity(need)));
    if (fresh.length)
      announce(`Needs you: ${fresh.map((need) => `${need.agent} ${wordFor(need)}`).join(", ")}`);
    known = new Set(needs.map(identity));
  }

  follow(["state", "faces", "entries"], show);
  setInterval(show, AGES_MILLISECONDS);
}

/**
 * One agent's entries, for its dialog.
 * @param {string} name
 * @param {Sheet} sheet
 */
export function needsOf(name, sheet) {
  const list = h("ul", { class: "own-needs", "aria-label": "Needs you" });
  sheet.keep(() => {
    // That it is blocked, or has crashed, the dialog says already.
    const needs = ville.state.needs_you.filter((need) => need.agent === name && need.id);
    showList(list, needs, identity, (need) => h("li", {}, rowOf(need)));
  });
  return list;
}

/** @param {string} [latest] What happened last. */
function calmRow(latest = "") {
  return h(
    "p",
    { class: "row calm" },
    icon("nap"),
    h("span", { class: "headline" }, "Nothing needs you."),
    h("span", { class: "detail" }, latest),
  );
}

/** @param {Need} need */
function wordFor(need) {
  if (need.kind === "request") return need.held ? "asks" : "waits";
  return WORDS[need.kind] ?? need.kind;
}

/** @param {Need} need */
function detailOf({ kind, text }) {
  if (kind === "help") return text.replace("needs help ", "");
  if (kind === "crashed") return withCode(text.replace("has crashed: ", ""));
  return ["undelivered", "elsewhere"].includes(kind) ? withCode(text) : text;
}

/** @param {Need} need */
function rowOf(need) {
  // A message or a draft stops nobody's work, so it is no alarm.
  const urgency = ["message", "draft", "elsewhere"].includes(need.kind) ? "accent" : "blocked";
  const isUnlinked = need.kind !== "message" && outageOf(need.agent);
  const tone = isUnlinked || need.queued ? "dim" : urgency;
  const holds = isUnlinked ? "no link" : need.holds_up > 0 && `holds ${counted(need.holds_up, "task")}`;
  const key = identity(need);
  return h(
    "button",
    {
      type: "button",
      class: "row need",
      "data-tone": tone,
      "aria-haspopup": "dialog",
      onclick: () => open(key),
    },
    portrait(need.agent),
    h("span", { class: "headline" }, nameTag(need.agent), " ", h("span", { class: "toned" }, wordFor(need))),
    h("span", { class: "aside" }, holds && h("span", { class: "holds" }, `${holds} · `), age(need.since)),
    h("span", { class: "detail" }, detailOf(need)),
  );
}

/** @param {string} key */
async function open(key) {
  const need = ville.state.needs_you.find((each) => identity(each) === key);
  if (!need) return;
  opening = key;
  selectAgent(need.agent);
  const before = document.querySelector("dialog");
  try {
    const make = await makerOf(need);
    // The owner may have turned to something else while it was being fetched.
    if (opening === key && document.querySelector("dialog") === before) addNext(make(), key);
  } catch (error) {
    toast(refusalOf(error).message, "blocked");
  }
}

/**
 * @param {Need} need
 * @returns {Promise<() => Sheet>}
 */
async function makerOf(need) {
  const { id, kind } = need;
  if (kind === "request") return openRequest.bind(null, await read("request show", { id }));
  if (kind === "draft") return openDraft.bind(null, await read("email draft show", { id }), need);
  if (kind === "message") return openMessage.bind(null, (await read("inbox", { id, peek: true }))[0]);
  return () => (kind === "help" ? openHelp(need) : openStuck(need));
}

/**
 * @param {Sheet} sheet
 * @param {string} key
 */
function addNext(sheet, key) {
  const following = () => {
    const keys = ville.state.needs_you.map(identity);
    return keys[(keys.indexOf(key) + 1) % keys.length] ?? key;
  };
  const next = button("Next", () => open(following()), "bare");
  sheet.aside.after(next);
  // It keeps its place when it is not needed, so that nothing else moves.
  sheet.keep(() => next.classList.toggle("absent", following() === key));
}
