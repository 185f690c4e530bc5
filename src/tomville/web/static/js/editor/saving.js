// Saving the pet, and giving it to an agent.

import { call, read, refusalOf } from "../api.js";
import { button, fill, h } from "../dom.js";
import { portrait } from "../faces.js";
import { Sheet } from "../sheet.js";
import { toast } from "../telling.js";
import { ville } from "../ville.js";
import { following, isSame, PLACES, RESOLUTIONS } from "./drawing.js";
import { preview } from "./pictures.js";

/** @import { Studio } from "./studio.js" */
/** @typedef {{files: string[], backups: string[], untouched: string[]}} Saved */

const IN_THE_DEMO =
  "The demo's ville is thrown away, but a pet is saved for real, in your own sprites folder.";

// So that the second tap of a double one on Save replaces nothing.
const PAUSE_MILLISECONDS = 600;

/** What this page last saved, and how the pet was on disk then. */
let lastSaved = { drawing: {}, onDisk: {} };

/** @param {string} name */
function onDisk(name) {
  return read("pets drawing", { name }).catch(refusalOf);
}

/**
 * Whether saving would only replace an earlier state of this very work, which nobody has changed since.
 * @param {Studio} studio
 * @param {string} pet
 */
async function isOwn({ work }, pet) {
  return (
    work.original === lastSaved.drawing && pet === work.name && isSame(await onDisk(pet), lastSaved.onDisk)
  );
}

/** @param {Studio} studio */
export function offerSaving(studio) {
  const sheet = new Sheet("Save the pet");
  const name = h("input", { class: "field", maxlength: 64, autocapitalize: "none", spellcheck: "false" });
  name.value = studio.work.name;
  /** The name that was found to be taken. */
  let taken = "";
  let mayReplace = false;
  const typed = () => name.value.trim().replace(/\s+/g, "-");

  /** @param {boolean} replace */
  async function save(replace) {
    const [pet, { drawing }] = [typed(), studio.work];
    sheet.isBusy = true;
    sheet.complain("");
    try {
      const force = replace || (await isOwn(studio, pet));
      const saved = await call("pets save", { name: pet, drawing: JSON.stringify(drawing), force });
      studio.markSaved(pet, drawing);
      lastSaved = { drawing, onDisk: await onDisk(pet) };
      if (sheet.signal.aborted) toast(`Saved ${pet}.`);
      else offerWearing(pet, saved);
    } catch (error) {
      const { code, message } = refusalOf(error);
      taken = code === "exists" ? pet : "";
      mayReplace = false;
      setTimeout(() => ((mayReplace = true), sheet.update()), PAUSE_MILLISECONDS);
      sheet.isBusy = false;
      sheet.complain(taken && !sheet.signal.aborted ? "" : message);
    }
  }

  const isTaken = () => taken !== "" && taken === typed();
  const saver = sheet.writer("pets save", "Save", () => save(false), {
    look: "primary",
    when: () => typed() && !isTaken(),
  });
  const replacer = sheet.writer("pets save", "Replace it", () => save(true), {
    look: "danger",
    when: () => isTaken() && mayReplace,
  });
  sheet.keep(() => {
    if (replacer) replacer.hidden = !isTaken();
    sheet.remark(
      isTaken() ? `There is a pet called ${taken}. Replace it, or choose another name.` : "",
      "unknown",
    );
  });
  name.addEventListener("input", () => sheet.complain(""));
  name.addEventListener("keydown", (event) => event.key === "Enter" && saver?.click());

  const shown = RESOLUTIONS.map((each) =>
    h("figure", {}, preview(studio, each, sheet.signal), h("figcaption", {}, PLACES[each])),
  );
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

  // Another machine's agents get their pets there.
  const ours = ville.state.agents.filter(({ machine }) => !machine);
  const wearers = ours.map(({ name }) => {
    const made = sheet.writer("pets wear", name, () => wear(name));
    made?.prepend(portrait(name));
    return made;
  });
  const told = (/** @type {string} */ words, paths = /** @type {string[]} */ ([])) =>
    paths.length > 0 &&
    h("p", { class: "pet-remark" }, `${words} ${paths.map((path) => path.split("/").pop()).join(", ")}.`);
  fill(
    sheet.body,
    h(
      "div",
      { class: "pet-saving" },
      saved && wearers.length > 0 && h("p", {}, "Give it to an agent?"),
      h("div", { class: "pet-group" }, wearers),
      told(`In ${saved?.files[0].replace(/\/[^/]*$/, "")}:`, saved?.files),
      told("What was written by hand is kept in", saved?.backups),
      told("These are as they were, for other styles or a crowded office:", saved?.untouched),
    ),
  );
  sheet.offer(button("Done", () => sheet.close()));
}
