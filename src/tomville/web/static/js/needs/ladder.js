// The mode: its gauge in the masthead, and the dialog that chooses it.

import { byId, fill, h, showList } from "../dom.js";
import { Sheet } from "../sheet.js";
import { follow, ville } from "../ville.js";

const MODES = ["off", "notify", "full", "all"];

export function mountLadder() {
  const opener = byId("mode");
  const [gauge, name] = [h("span"), h("span")];
  fill(opener, h("span", { class: "caption" }, "Mode "), gauge, name);
  opener.hidden = false;
  opener.addEventListener("click", openLadder);
  follow(["state"], () => {
    if (name.textContent === ville.state.mode) return;
    fill(gauge, gaugeOf(ville.state.mode));
    fill(name, ville.state.mode);
  });
}

export async function openLadder() {
  const sheet = new Sheet("Mode");
  /** @type {{rungs: {name: string, meaning: string}[]} | undefined} */
  const report = await sheet.read("mode", {});
  let notice = "";

  async function choose(/** @type {string} */ mode) {
    if (ville.hello.read_only || !sheet.isReady) return;
    notice = (await sheet.carryOut("mode", { mode }))?.notice ?? "";
    sheet.update();
  }

  const rungOf = (/** @type {{name: string, meaning: string}} */ { name, meaning }) => {
    const state = {
      type: "button",
      "aria-pressed": `${name === ville.state.mode}`,
      onclick: () => choose(name),
    };
    const attributes = ville.hello.read_only ? { "aria-current": `${name === ville.state.mode}` } : state;
    const parts = [gaugeOf(name), h("b", {}, name), h("span", {}, meaning)];
    return h(ville.hello.read_only ? "div" : "button", { class: "choice rung", ...attributes }, parts);
  };
  sheet.keep(() => {
    showList(sheet.body, report?.rungs ?? [], (rung) => rung.name, rungOf);
    const advice = ville.hello.read_only ? "This link can only watch." : "It applies from the next request.";
    sheet.remark(notice || advice, notice ? "accent" : "dim");
  });
}

/** @param {string} mode */
function gaugeOf(mode) {
  const bars = MODES.slice(1).map((_, at) => h("i", { class: at < MODES.indexOf(mode) && "lit" }));
  return h("span", { class: "gauge", "aria-hidden": "true" }, bars);
}
