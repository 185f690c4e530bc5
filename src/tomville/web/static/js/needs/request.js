// A permission, a plan, a safety block or questions.

import { button } from "../dom.js";
import { openAgent } from "../team/agent.js";
import { ville } from "../ville.js";
import { Decision } from "./decision.js";
import { openLadder } from "./ladder.js";
import { factList, partOf } from "./parts.js";
import { questionForm } from "./questions.js";

/** @import { Asked } from "../records.js" */

/** @param {Asked} request */
export function openRequest(request) {
  const labels = Object.fromEntries(request.choices.map(({ action, label }) => [action, label]));
  const form = labels.answer && !ville.hello.read_only ? questionForm(request) : null;
  const isUnheld = request.state === "pending" && !request.choices.length;
  const sheet = new Decision({
    ...request,
    remark: isUnheld
      ? `${request.outcome} The mode decides what can be answered from here.`
      : request.outcome,
    content: form ? form.content : wholeInput(request),
    shownBy: "request show",
    outcomeOf: (/** @type {Asked} */ now) => now.state !== "pending" && now.outcome,
  });
  sheet.body.addEventListener("input", () => sheet.update());
  sheet.offer(
    // An input that was too large to keep cannot be shown, so it cannot be allowed.
    labels.allow && sheet.agreeing("request allow", labels.allow, () => request.input && {}),
    form && sheet.agreeing("request answer", labels.answer, form.values),
    labels.deny && sheet.refusing("request deny", labels.deny),
    labels.handback && sheet.passing("request handback", labels.handback),
    isUnheld && [button("See its screen", () => openAgent(request.agent)), button("Mode", openLadder)],
  );
  sheet.update();
  return sheet;
}

/** @param {Asked} request */
function wholeInput({ tool, subagent, folder, parts }) {
  return [factList({ Tool: tool, "Asked by": subagent, Folder: folder }), ...parts.map(partOf)];
}
