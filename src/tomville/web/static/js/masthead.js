// The page's frame: the theme, the ville's name, the title and icon with the waiting count, and the connection.

import { byId, fill, h, setText, withCode } from "./dom.js";
import { pathOf } from "./icons.js";
import { setBadge } from "./views.js";
import { follow, ville } from "./ville.js";

const COLOURS = "panel bar selection rule text dim accent paper ink working blocked done idle unknown shadow";
const CAT = [
  ".##......##.",
  ".###....###.",
  ".##########.",
  "############",
  "############",
  "##oo####oo##",
  "##oo####oo##",
  "#####oo#####",
  "############",
  ".##########.",
];
const LAMP = { connecting: "connecting", live: "live", lost: "offline", refused: "locked" };
const NOTICES = {
  connecting: [],
  live: [],
  lost: ["Disconnected.", "What you see may be old, and nothing can be answered. Trying again…"],
  refused: ["This link is no longer valid.", "Open the link that `tmv web` prints. What you typed is kept."],
};

/** Works before anything has come from the server. */
export function mountConnection() {
  follow(["connection", "trouble"], () => {
    const trouble = ville.connection === "live" && ville.trouble.message;
    const [headline, advice] = trouble ? ["The ville cannot be read.", trouble] : NOTICES[ville.connection];
    document.body.dataset.connection = ville.connection;
    setText(byId("lamp"), LAMP[ville.connection]);
    fill(byId("notice"), headline && h("p", {}, h("b", {}, headline), withCode(` ${advice}`)));
  });
}

export function mountMasthead() {
  follow(["hello"], wearTheme);
  follow(["hello", "state", "connection"], showTitle);
}

function wearTheme() {
  const { colours, read_only: isReadOnly } = ville.hello;
  const root = document.documentElement;
  for (const name of COLOURS.split(" ")) root.style.setProperty(`--${name}`, colours[name]);
  const green = (/** @type {string} */ name) => parseInt(colours[name].slice(3, 5), 16);
  root.style.colorScheme = green("panel") > green("text") ? "light" : "dark";
  document.querySelector("meta[name=theme-color]")?.setAttribute("content", colours.bar);
  byId("link-kind").hidden = !isReadOnly;
}

function showTitle() {
  const count = ville.state.needs_you.length;
  const mark = ville.connection === "live" ? count > 0 && `(${count})` : `(${LAMP[ville.connection]})`;
  document.title = [mark, ville.state.name, "· Tomville"].filter(Boolean).join(" ");
  setText(byId("ville-name"), ville.state.name);
  setBadge("team", count, "waiting for you");
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
  const address = `data:image/svg+xml,${encodeURIComponent(iconWith(count))}`;
  if (link.href !== address) link.href = address;
}

/** @param {number} count */
function iconWith(count) {
  const fur = ville.connection === "live" ? "#ffb84d" : "#8f8aae";
  const cat = `<path fill="${fur}" d="${pathOf(CAT, "#")}"/><path d="${pathOf(CAT, "o")}"/>`;
  const badge = `<rect x="4" y="3" width="8" height="8" fill="#d81e34"/>
    <text x="8" y="9.8" fill="#fff" font-size="8" font-family="sans-serif" font-weight="bold"
      text-anchor="middle">${count > 9 ? "+" : count}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -1 12 12" shape-rendering="crispEdges">
    ${cat}${count ? badge : ""}</svg>`;
}
