// The tools, and what is done to a whole frame or a whole drawing.

import { h, setText } from "../dom.js";
import { control, group } from "./controls.js";
import { eachFrame, following, MOST, PLACES, RESOLUTIONS, shownAt } from "./drawing.js";
import { ARROWS } from "./easel.js";
import { flipped, resized, shifted, sizeOf } from "./grid.js";
import { preview } from "./pictures.js";

/** @import { Studio, Tool } from "./studio.js" */

/** @type {[Tool, string, string][]} */
const TOOLS = [
  ["pencil", "Pencil", "B"],
  ["eraser", "Eraser", "E"],
  ["fill", "Fill", "F"],
  ["picker", "Pick a colour", "I"],
];
const SIDES = /** @type {const} */ (["width", "height"]);
// The pixels to a tile.
const STEPS = { blocks: 2, fine: 4 };

/** @param {Studio} studio */
export function brushes(studio) {
  const { choices } = studio;
  const toggle = (/** @type {"mirror" | "onion"} */ name) => ({
    icon: name,
    act: () => studio.choose({ [name]: !choices[name] }),
    isOn: () => choices[name],
  });
  return group(studio, "Tools", [
    ...TOOLS.map(([tool, label, key]) => ({
      label,
      key,
      icon: tool,
      act: () => studio.choose({ tool }),
      isOn: () => choices.tool === tool,
    })),
    { label: "Mirror as you paint", key: "M", ...toggle("mirror") },
    { label: "Onion skin", key: "O", ...toggle("onion") },
  ]);
}

/** @param {Studio} studio */
export function movers(studio) {
  return group(studio, "Move the picture", [
    ...Object.entries(ARROWS).map(([arrow, by]) => {
      const way = arrow.replace("Arrow", "").toLowerCase();
      const act = () => studio.setFrame(shifted(studio.frame, by));
      return { label: `Shift ${way}`, icon: way, key: `Control+Shift+${arrow}`, act };
    }),
    { label: "Flip", icon: "flip", key: "H", act: () => studio.setFrame(flipped(studio.frame)) },
  ]);
}

/**
 * Both drawings, playing. The one that is pressed is on the easel.
 * @param {Studio} studio
 */
export function resolutions(studio) {
  const buttons = RESOLUTIONS.map((resolution) => {
    const size = h("small");
    const made = control(studio, {
      label: "",
      act: () => studio.turnTo({ resolution }),
      isOn: () => studio.work.resolution === resolution,
    });
    made.append(preview(studio, resolution), h("span", {}, PLACES[resolution], " ", size));
    studio.follow(() => {
      const { width, height } = sizeOf(shownAt(studio.work.drawing, resolution).standing[0]);
      setText(size, studio.work.drawing[resolution] ? `${width} × ${height}` : "the same");
    });
    return made;
  });
  return h("div", { class: "pet-previews", role: "group", "aria-label": "Drawing" }, buttons);
}

/** @param {Studio} studio */
export function sizing(studio) {
  const choosers = SIDES.map((side) => {
    const chooser = h("select", { class: "field", "aria-label": `The ${side} in pixels` });
    chooser.addEventListener("change", () => {
      const size = { ...sizeOf(studio.frame), [side]: Number(chooser.value) };
      studio.setPoses(eachFrame(studio.poses, (frame) => resized(frame, size)));
    });
    studio.follow(() => {
      const [now, step] = [sizeOf(studio.frame)[side], STEPS[studio.work.resolution]];
      const lengths = Array.from({ length: MOST[side] }, (_, at) => at + 1).filter(
        (n) => n % step === 0 || n === now,
      );
      chooser.replaceChildren(...lengths.map((n) => new Option(`${n}`, `${n}`, false, n === now)));
    });
    return chooser;
  });
  const redraw = control(studio, {
    label: "",
    act: () => studio.change({ drawing: following(studio.work.drawing, studio.work.resolution) }),
    can: () => studio.work.drawing.fine,
  });
  studio.follow(() =>
    setText(redraw, `Take the ${studio.work.resolution === "fine" ? "terminal" : "browser"}'s`),
  );
  return h("div", { class: "pet-group" }, choosers[0], "×", choosers[1], redraw);
}
