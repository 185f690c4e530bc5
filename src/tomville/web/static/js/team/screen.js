// An agent's screen, to look at. It is read only while its dialog is open and the page is visible.

import { read, refusalOf } from "../api.js";
import { h, say, setText } from "../dom.js";
import { isLive, offers } from "../ville.js";
import { machineOf, outageOf } from "./machines.js";

/** @import { Sheet } from "../sheet.js" */

const POLL_MILLISECONDS = 1000;

/**
 * @param {string} name
 * @param {Sheet} sheet
 */
export function screenOf(name, sheet) {
  if (!offers("screen")) return "";
  const screen = h("pre", {
    class: "screen blank",
    tabindex: 0,
    role: "group",
    "aria-label": `${name}'s screen`,
  });
  let isReading = false;

  /** @param {string} reason */
  function showInstead(reason) {
    screen.classList.add("blank");
    say(screen, reason);
  }

  async function look() {
    // New text would undo a selection that is about to be copied.
    const isSelected = getSelection()?.type === "Range" && getSelection()?.containsNode(screen, true);
    if (isReading || isSelected || !isLive()) return;
    if (outageOf(name)) return showInstead(outageOf(name));
    isReading = true;
    const isAtEnd = screen.scrollTop + screen.clientHeight >= screen.scrollHeight - 2;
    try {
      const { text } = await read("screen", { name });
      const columns = Math.max(...text.split("\n").map((/** @type {string} */ line) => line.length));
      screen.style.setProperty("--columns", `${columns}`);
      screen.classList.remove("blank");
      setText(screen, text);
    } catch (error) {
      const { code, message } = refusalOf(error);
      const machine = code === "unknown_agent" && machineOf(name);
      showInstead(machine ? `Its screen is on ${machine.name}. \`tmv open ${name}\` goes there.` : message);
    }
    if (isAtEnd) screen.scrollTop = screen.scrollHeight;
    isReading = false;
  }

  look();
  sheet.every(POLL_MILLISECONDS, look);
  return h("div", { class: "monitor" }, screen);
}
