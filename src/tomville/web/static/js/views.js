// The tabs, and which view shows. The address's fragment says: #board, #chat/ann.

import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";

const LABELS = { office: "Office", team: "Team", board: "Board", chat: "Chat", pets: "Pets" };
/** @typedef {keyof typeof LABELS} View */

/** Here the team has a tab. On a wider screen it is beside every view. */
export const narrow = matchMedia("(max-width: 899px)");

const listeners = new EventTarget();
const tabs = new Map(
  Object.entries(LABELS).map(([view, label]) => [
    view,
    h(
      "a",
      { href: `#${view}`, "data-view": view },
      icon(view),
      h("span", {}, label),
      h("b", { class: "badge" }),
    ),
  ]),
);

export function mountTabs() {
  fill(byId("tabs"), [...tabs.values()]);
  addEventListener("hashchange", show);
  narrow.addEventListener("change", show);
  document.addEventListener("visibilitychange", show);
  show();
}

/** @param {View} view */
export function isShown(view) {
  return document.body.dataset.view === view && !document.hidden;
}

/** What follows the view's name. */
export function subject() {
  // `decodeURIComponent` would throw at a stray %.
  return new URLSearchParams(`is=${location.hash.split("/")[1] ?? ""}`).get("is") ?? "";
}

/**
 * @param {View} view
 * @param {string} [about]
 */
export function linkTo(view, about = "") {
  return `#${view}${about && `/${encodeURIComponent(about)}`}`;
}

/** @param {() => unknown} listener Hears when the view, its subject or the page's visibility changes. */
export function onView(listener) {
  listeners.addEventListener("view", listener);
}

/**
 * @param {View} view
 * @param {boolean} isOffered
 */
export function offerView(view, isOffered) {
  const tab = tabOf(view);
  if (tab.hidden !== isOffered) return;
  tab.hidden = !isOffered;
  show();
}

/**
 * @param {View} view
 * @param {number} count
 * @param {string} meaning For a screen reader.
 */
export function setBadge(view, count, meaning) {
  const badge = /** @type {Element} */ (tabOf(view).lastElementChild);
  fill(badge, count > 0 && [count > 99 ? "99+" : `${count}`, h("span", { class: "unseen" }, ` ${meaning}`)]);
}

/** @param {View} view */
function tabOf(view) {
  return /** @type {HTMLElement} */ (tabs.get(view));
}

function show() {
  const asked = location.hash.slice(1).split("/")[0];
  const isThere = tabs.get(asked)?.hidden === false && (asked !== "team" || narrow.matches);
  const shown = (document.body.dataset.view = isThere ? asked : "office");
  for (const [view, tab] of tabs) tab.ariaCurrent = view === shown ? "page" : null;
  listeners.dispatchEvent(new Event("view"));
}
