// A permission, a plan, a safety block or questions.

import { button } from "../dom.js";
import { openAgent } from "../team/agent.js";
import { offers, ville } from "../ville.js";
import { Decision } from "./decision.js";
import { openLadder } from "./ladder.js";
import { factList, partOf } from "./parts.js";
import { questionForm } from "./questions.js";

/** @import { Asked } from "../records.js" */

/** @param {Asked} request */
export function openRequest(request) {
  const form = labelsOf(request).answer && !ville.hello.read_only ? questionForm(request) : null;
  let offered = "";
  const sheet = new Decision({
    ...request,
    remark: remarkOn(request),
    content: form ? form.content : wholeInput(request),
    shownBy: "request show",
    outcomeOf: (/** @type {Asked} */ now) => now.state !== "pending" && now.outcome,
    revise: request.machine ? offerChoices : undefined,
  });

  /** @param {Asked} now */
  function offerChoices(now) {
    const labels = labelsOf(now);
    if (JSON.stringify(labels) === offered) return remarkOn(now);
    offered = JSON.stringify(labels);
    sheet.offer(
      // An input that was too large to keep cannot be shown, so it cannot be allowed.
      labels.allow && sheet.agreeing("request allow", labels.allow, () => request.input && {}),
      labels.answer && form && sheet.agreeing("request answer", labels.answer, form.values),
      labels.deny && sheet.refusing("request deny", labels.deny),
      labels.handback && sheet.passing("request handback", labels.handback),
      isUnheld(now) && offers("screen") && button("See its screen", () => openAgent(request.agent)),
      isUnheld(now) && button("Mode", () => openLadder(request.machine)),
    );
    return remarkOn(now);
  }

  sheet.body.addEventListener("input", () => sheet.update());
  offerChoices(request);
  return sheet;
}

/** @param {Asked} request */
function labelsOf({ choices }) {
  return Object.fromEntries(choices.map(({ action, label }) => [action, label]));
}

/** @param {Asked} request */
function isUnheld({ state, held, choices, queued }) {
  return state === "pending" && !held && !choices.length && !queued;
}

/** @param {Asked} request */
function remarkOn(request) {
  return request.outcome + (isUnheld(request) ? " The mode decides what can be answered from here." : "");
}

/** @param {Asked} request */
function wholeInput({ tool, subagent, folder, parts }) {
  return [factList({ Tool: tool, "Asked by": subagent, Folder: folder }), ...parts.map(partOf)];
}
