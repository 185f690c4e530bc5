// The pet editor.

import { fill, h, setText } from "../dom.js";
import { isShown } from "../views.js";
import { offers, on } from "../ville.js";
import { control, group, pressShortcut } from "./controls.js";
import { easel } from "./easel.js";
import { offerPets } from "./opening.js";
import { palette } from "./palette.js";
import { offerSaving, offerWearing } from "./saving.js";
import { Studio } from "./studio.js";
import { frames, poses } from "./timeline.js";
import { brushes, movers, resolutions, sizing } from "./tools.js";

/** @import { Child } from "../dom.js" */

const TAKES_KEYS = "dialog, select, textarea, input:not([type=color])";
const KEYS = "Arrows move, Space paints, Shift draws, Delete erases, and [ ] turn the frames.";

/** @param {HTMLElement} element */
export function mountEditor(element) {
  const studio = new Studio();
  const editor = h(
    "div",
    { class: "pet-editor" },
    bar(studio),
    h("div", { class: "pet-stand" }, easel(studio), h("p", { id: "pet-keys", class: "pet-remark" }, KEYS)),
    h(
      "div",
      { class: "pet-side" },
      part("previews", "Drawings", resolutions(studio)),
      part("tools", "Tools", brushes(studio)),
      part("colours", "Colours", palette(studio)),
      part("picture", "Move and resize", [movers(studio), sizing(studio)]),
    ),
    part("timeline", "Poses and frames", [...poses(studio), ...frames(studio)]),
  );
  fill(element, editor);
  on(["faces"], () => studio.choose({}));
  document.addEventListener("keydown", (event) => {
    const isElsewhere = event.target instanceof Element && event.target.closest(TAKES_KEYS);
    if (isShown("pets") && !isElsewhere) pressShortcut(editor, event);
  });
}

/**
 * @param {string} name
 * @param {string} heading
 * @param {Child | Child[]} children
 */
function part(name, heading, children) {
  return h(
    "section",
    { class: `pet-part pet-part-${name}` },
    h("h3", { class: "heading" }, heading),
    children,
  );
}

/** @param {Studio} studio */
function bar(studio) {
  const [title, standing] = [h("b"), h("small")];
  const history = group(studio, "History", [
    {
      label: "Undo",
      icon: "undo",
      key: "Control+Z",
      act: () => studio.undo(),
      can: () => studio.past.length,
    },
    {
      label: "Redo",
      icon: "redo",
      key: "Control+Shift+Z",
      act: () => studio.redo(),
      can: () => studio.future.length,
    },
  ]);
  const wear = control(studio, { label: "Give…", act: () => offerWearing(studio.work.name) });
  const save = control(studio, {
    label: "Save…",
    key: "Control+S",
    act: () => offerSaving(studio),
    can: () => offers("pets save"),
  });
  save.classList.add("primary");
  studio.follow(() => {
    const { isUnsaved, work } = studio;
    setText(title, work.name || "A new pet");
    setText(standing, !offers("pets save") ? "This link cannot save" : isUnsaved ? "Not saved" : "");
    wear.hidden = isUnsaved || !work.name || !offers("pets wear");
    save.hidden = !offers("pets save");
  });
  const open = control(studio, { label: "Open…", act: () => offerPets(studio) });
  return h("header", { class: "pet-bar" }, open, h("h2", {}, title, standing), history, wear, save);
}
