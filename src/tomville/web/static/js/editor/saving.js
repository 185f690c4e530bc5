// Saving the pet, and giving it to an agent.

import { call, refusalOf } from "../api.js";
import { button, fill, h } from "../dom.js";
import { portrait } from "../faces.js";
import { Sheet } from "../sheet.js";
import { toast } from "../telling.js";
import { ville } from "../ville.js";
import { following, isSame, PLACES, RESOLUTIONS } from "./drawing.js";
import { preview } from "./pictures.js";

/** @import { Studio } from "./studio.js" */
/** @typedef {{files: string[], backups: string[], untouched: string[]}} Saved */

const IN_THE_DEMO = "The demo's ville is thrown away, but a pet is saved for real, in your own sprites folder.";

/** The pet that this page last saved, which it may replace without asking again. */
let lastSaved = "";

/** @param {Studio} studio */
export function offerSaving(studio) {
  const sheet = new Sheet("Save the pet");
  const name = h("input", { class: "field", maxlength: 64, autocapitalize: "none", spellcheck: "false" });
  name.value = studio.work.name;
  /** The name that was found to be taken. */
  let taken = "";
  const typed = () => name.value.trim().replace(/\s+/g, "-");

  /** @param {boolean} force */
  async function save(force) {
    const [pet, { drawing }] = [typed(), studio.work];
    sheet.isBusy = true;
    sheet.complain("");
    try {
      const saved = await call("pets save", { name: pet, drawing: JSON.stringify(drawing), force });
      lastSaved = pet;
      studio.markSaved(pet, drawing);
      offerWearing(pet, saved);
    } catch (error) {
      const { code, message } = refusalOf(error);
      taken = code === "exists" ? pet : "";
      sheet.isBusy = false;
      sheet.complain(taken ? "" : message);
    }
  }

  const isTaken = () => taken !== "" && taken === typed();
  const saver = sheet.writer("pets save", "Save", () => save(typed() === lastSaved), {
    look: "primary",
    when: () => typed() && !isTaken(),
  });
  const replacer = sheet.writer("pets save", "Replace it", () => save(true), { look: "danger", when: isTaken });
  sheet.keep(() => {
    if (replacer) replacer.hidden = !isTaken();
    sheet.remark(isTaken() ? `There is a pet called ${taken}. Replace it, or choose another name.` : "", "unknown");
  });
  name.addEventListener("input", () => sheet.complain(""));
  name.addEventListener("keydown", (event) => event.key === "Enter" && saver?.click());

  const shown = RESOLUTIONS.map((each) => h("figure", {}, preview(studio, each), h("figcaption", {}, PLACES[each])));
  fill(
    sheet.body,
    h(
      "div",
      { class: "pet-saving" },
      h("div", { class: "pet-previews" }, shown),
      leftBehind(studio),
      h("label", { class: "labelled" }, h("span", {}, "Name"), name),
      ville.hello.demo && h("p", { class: "pet-remark" }, IN_THE_DEMO),
    ),
  );
  sheet.offer(replacer, saver);
  name.focus();
  name.select();
}

/**
 * Whoever paints on one drawing of a pet may not expect the other to stay as it was.
 * @param {Studio} studio
 */
function leftBehind(studio) {
  const { drawing, original } = studio.work;
  const [stale, ...more] = RESOLUTIONS.filter((each) => isSame(drawing[each], original[each]));
  if (!drawing.fine || !stale || more.length) return null;
  const [place, other] = stale === "fine" ? ["browser", "terminal"] : ["terminal", "browser"];
  const redraw = button(`Make it from the ${other}'s`, () => {
    studio.change({ drawing: following(drawing, stale) });
    notice.remove();
  });
  const notice = h("p", { class: "pet-group" }, `You have not changed the ${place}'s drawing.`, redraw);
  return notice;
}

/**
 * @param {string} pet
 * @param {Saved} [saved]
 */
export function offerWearing(pet, saved) {
  const sheet = new Sheet(saved ? `Saved ${pet}` : `Give ${pet} to`);

  /** @param {string} agent */
  async function wear(agent) {
    if (!(await sheet.carryOut("pets wear", { agent, pet }))) return;
    sheet.close();
    toast(`${agent} wears ${pet}${ville.hello.demo ? " until the demo ends" : ""}.`);
  }

  const wearers = ville.state.agents.map(({ name }) => {
    const made = sheet.writer("pets wear", name, () => wear(name));
    made?.prepend(portrait(name));
    return made;
  });
  const told = (/** @type {string} */ words, paths = /** @type {string[]} */ ([])) =>
    paths.length > 0 && h("p", { class: "pet-remark" }, `${words} ${paths.map((path) => path.split("/").pop()).join(", ")}.`);
  fill(
    sheet.body,
    h(
      "div",
      { class: "pet-saving" },
      saved && wearers.length > 0 && h("p", {}, "Give it to an agent?"),
      h("div", { class: "pet-group" }, wearers),
      told(`In ${saved?.files[0].replace(/[^/]*$/, "")}:`, saved?.files),
      told("What was written by hand is kept in", saved?.backups),
      told("These are as they were, for other styles or a crowded office:", saved?.untouched),
    ),
  );
  sheet.offer(button("Done", () => sheet.close()));
}
