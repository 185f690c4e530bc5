// The mode: its gauge in the masthead, and the dialog that chooses it.

import { button, byId, fill, h, showList } from "../dom.js";
import { Sheet } from "../sheet.js";
import { follow, ville } from "../ville.js";

/** @typedef {{name: string, meaning: string}} Rung */

const MODES = ["off", "notify", "full", "all"];

export function mountLadder() {
  const opener = byId("mode");
  const [gauge, name] = [h("span"), h("span")];
  fill(opener, h("span", { class: "caption" }, "Mode "), gauge, name);
  opener.hidden = false;
  opener.addEventListener("click", () => openLadder(null));
  follow(["state"], () => {
    if (name.textContent === ville.state.mode) return;
    fill(gauge, gaugeOf(ville.state.mode));
    fill(name, ville.state.mode);
  });
}

/** @param {string | null} machine Whose mode; null for this ville's. */
export async function openLadder(machine) {
  const sheet = new Sheet("Mode");
  const isWatching = ville.hello.read_only;
  /** @type {{rungs: Rung[]} | undefined} */
  const report = await sheet.read("mode", {});
  const [places, rungs] = [
    h("div", { class: "segments", role: "group", "aria-label": "Machine" }),
    h("div", { class: "rungs" }),
  ];
  let notice = "";

  async function choose(/** @type {string} */ mode) {
    if (!sheet.isReady) return;
    notice = (await sheet.carryOut("mode", { mode, machine: machine ?? undefined }))?.notice ?? "";
    sheet.update();
  }

  /** @param {string | null} name */
  function placeOf(name) {
    const made = button(name ?? "here", () => {
      [machine, notice] = [name, ""];
      sheet.complain("");
    });
    made.ariaPressed = `${name === machine}`;
    return made;
  }

  /** @param {Rung} rung */
  function rungOf({ name, meaning }) {
    const isNow = `${name === (ville.state.machines.find((each) => each.name === machine) ?? ville.state).mode}`;
    const parts = [gaugeOf(name), h("b", {}, name), h("span", {}, meaning)];
    if (isWatching) return h("div", { class: "choice rung", "aria-current": isNow }, parts);
    return h(
      "button",
      { type: "button", class: "choice rung", "aria-pressed": isNow, onclick: () => choose(name) },
      parts,
    );
  }

  fill(sheet.body, places, rungs);
  sheet.keep(() => {
    const machines = ville.state.machines.map(({ name }) => name);
    places.hidden = !machines.length;
    showList(places, [null, ...machines], (name) => name ?? "", placeOf);
    showList(rungs, report?.rungs ?? [], (rung) => rung.name, rungOf);
    const advice = isWatching ? "This link can only watch." : "It applies from the next request.";
    sheet.remark(notice || advice, notice ? "accent" : "dim");
  });
}

/** @param {string} mode */
function gaugeOf(mode) {
  const bars = MODES.slice(1).map((_, at) => h("i", { class: at < MODES.indexOf(mode) && "lit" }));
  return h("span", { class: "gauge", "aria-hidden": "true" }, bars);
}
