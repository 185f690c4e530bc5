// An agent that is blocked, has crashed, is not getting its mail, or wants help in the browser.

import { fill, h, setText, withCode } from "../dom.js";
import { portrait } from "../faces.js";
import { keptBox, retype } from "../kept.js";
import { Sheet } from "../sheet.js";
import { screenOf } from "../team/screen.js";
import { offers, ville } from "../ville.js";
import { when } from "../words.js";
import { Hands } from "./hands.js";

/** @import { Need } from "../records.js" */

/**
 * The same for as long as the item is in the queue, wherever it moves.
 * @param {Need} need
 */
export function identity(need) {
  return `${need.kind} ${need.id ?? need.agent}`;
}

/** @param {Need} need */
export function openStuck(need) {
  if (need.kind === "elsewhere") return sheetFor(need, "waiting", "Only its own machine can deal with this.");
  const way = need.kind === "crashed" ? "" : ` \`tmv open ${need.agent}\` goes to its own.`;
  const subject = need.kind === "undelivered" ? "mail stuck" : need.kind;
  const sheet = sheetFor(need, subject, `That takes a terminal.${way}`);
  sheet.body.append(screenOf(need.agent, sheet));
  return sheet;
}

/** @param {Need} need */
export function openHelp(need) {
  const advice = "Do it in the browser's window, which `tmv browser start --window` opens.";
  const sheet = sheetFor(need, "browser", advice);
  const invitation = `A note for ${need.agent}, if you like`;
  const note = keptBox(`note/${need.id}`, { "aria-label": invitation, placeholder: invitation });
  const hands = new Hands(sheet);
  const answering = (/** @type {string} */ label, /** @type {boolean} */ declined) => {
    async function answer() {
      if (!(await sheet.carryOut("browser help-done", { id: need.id, declined, note: note.value }))) return;
      retype(note, "");
      sheet.close();
    }
    const options = { look: declined ? "danger" : "primary", when: () => hands.areStill && isWaiting(need) };
    return sheet.writer("browser help-done", label, answer, options);
  };
  if (offers("browser help-done")) sheet.body.append(note);
  sheet.offer(answering("Done", false), answering("Won't do it", true));
  return sheet;
}

/** @param {Need} need */
function isWaiting(need) {
  return ville.state.needs_you.some((each) => identity(each) === identity(need));
}

/**
 * @param {Need} need
 * @param {string} subject
 * @param {string} advice
 */
function sheetFor(need, subject, advice) {
  const { agent, kind, text } = need;
  const sheet = new Sheet(`${agent} · ${subject}`, {
    lead: portrait(agent),
    wide: !["help", "elsewhere"].includes(kind),
  });
  setText(sheet.aside, `since ${when(need.since)}`);
  fill(
    sheet.body,
    h(
      "p",
      { class: "prose" },
      agent,
      kind === "blocked" ? " is blocked: " : " ",
      kind === "help" ? text : withCode(text),
    ),
  );
  sheet.keep(() => {
    // A hook blocks its agent a moment before it says what for.
    const hasAsked = ville.state.needs_you.some((each) => each.kind === "request" && each.agent === agent);
    const over = hasAsked ? `${agent} has a request now.` : "This no longer needs you.";
    sheet.dialog.dataset.tone = isWaiting(need) ? "blocked" : "dim";
    if (isWaiting(need)) sheet.remark(advice);
    else sheet.remark(over, "accent");
  });
  return sheet;
}
