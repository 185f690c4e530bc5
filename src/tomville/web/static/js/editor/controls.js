// The editor's buttons, their icons and their keys.

import { h } from "../dom.js";
import { pixelIcon } from "../icons.js";
import { flipped } from "./grid.js";

/** @import { Studio } from "./studio.js" */

/** @type {Record<string, string>} */
const ICONS = {
  pencil: "......##. .....#### ....#.### ...###.#. ..#####.. .#####... #.###.... #..#..... ###......",
  eraser: "....###.. ...#####. ..####### .#.###### #...####. #....##.. .#...#... ..#######",
  fill: "...#..... ..#.#.... .#...#... #.....#.. #######.# .#####..# ..###..## ...#...##",
  picker: "......### ...#.#### ....##### ...#.###. ..#...#.. .#...#.#. .#..#.... #.##..... .#.......",
  mirror: "....#.... #.......# ##..#..## ###...### ###.#.### ##.....## #...#...#",
  flip: "..#...... .######## ..#...... ......... ......#.. ########. ......#..",
  onion: "#.#.#.... ......... #..###### ...###### #..###### ...###### ...######",
  undo: "..#...... .##...... #######.. .##....#. ..#.....# ........# .......#. ...####..",
  left: "...#... ..##... .###### ####### .###### ..##... ...#...",
  up: "...#... ..###.. .#####. ####### ..###.. ..###.. ..###..",
  add: "..##.. ..##.. ###### ###### ..##.. ..##..",
  copy: "######... #....#... #..###### #..#....# #..#....# ####....# ...#....# ...######",
  bin: "...###... ######### ......... .#######. .#.#.#.#. .#.#.#.#. .#.#.#.#. .#######.",
};
ICONS.redo = flipped(ICONS.undo.split(" ")).join(" ");
ICONS.right = flipped(ICONS.left.split(" ")).join(" ");
ICONS.down = ICONS.up.split(" ").reverse().join(" ");

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {() => unknown} act
 * @property {string} [icon] Without one, the label shows.
 * @property {string} [key] As `KeyboardEvent.key`, in `aria-keyshortcuts`' form.
 * @property {() => boolean} [isOn]
 * @property {() => unknown} [can]
 */

/**
 * @param {Studio} studio
 * @param {Control} control
 */
export function control(studio, { label, act, icon, key, isOn, can = () => true }) {
  const made = h(
    "button",
    {
      type: "button",
      class: icon ? "button pet-tool" : "button",
      title: key ? `${label} (${key.replace("Control", "Ctrl").replace("Arrow", "")})` : icon && label,
      "aria-label": icon && label,
      "aria-keyshortcuts": key,
      onclick: () => can() && act(),
    },
    icon ? pixelIcon(ICONS[icon].split(" ")) : label,
  );
  studio.follow(() => {
    // Not `disabled`, which would throw the keyboard's focus away.
    made.ariaDisabled = can() ? "false" : "true";
    if (isOn) made.ariaPressed = `${isOn()}`;
  });
  return made;
}

/**
 * @param {Studio} studio
 * @param {string} label
 * @param {Control[]} controls
 */
export function group(studio, label, controls) {
  const buttons = controls.map((each) => control(studio, each));
  return h("div", { class: "pet-group", role: "group", "aria-label": label }, buttons);
}

/**
 * Presses the button that names this key. Command counts as Control.
 * @param {HTMLElement} editor
 * @param {KeyboardEvent} event
 */
export function pressShortcut(editor, event) {
  const held = [
    (event.ctrlKey || event.metaKey) && "Control",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  const pressed = [...held, event.key].filter(Boolean).join("+").toLowerCase();
  const named = [...editor.querySelectorAll("button")].find(
    (each) => each.ariaKeyShortcuts?.toLowerCase() === pressed,
  );
  if (!named) return;
  event.preventDefault();
  named.click();
}
