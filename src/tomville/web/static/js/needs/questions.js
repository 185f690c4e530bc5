// An agent's questions as a form. Nothing is chosen until the owner chooses it.

import { h } from "../dom.js";
import { keptBox, retype } from "../kept.js";
import { exactly } from "./exact.js";
import { partOf } from "./parts.js";

/** @import { Asked, Question } from "../records.js" */

/** @param {Asked} request */
export function questionForm(request) {
  // The form stands in for a tool's parts of plain text, which repeat its questions.
  const others = request.parts.filter((part) => !request.tool || part.format !== "text");
  const fields = request.questions.map((question, at) => fieldFor(question, `decision/${request.id}/${at}`));
  return {
    content: [...others.map(partOf), ...fields.map((field) => field.element)],
    values() {
      const answers = fields.map((field) => field.answer());
      return answers.every(Boolean) ? { answers } : null;
    },
  };
}

/**
 * @param {Question} question
 * @param {string} name
 */
function fieldFor({ question, header, multi, options }, name) {
  const marks = options.map(() => h("input", { type: multi ? "checkbox" : "radio", name }));
  const invitation = options.length ? `${multi ? "And" : "Or"} in your own words` : "Your answer";
  const typed = keptBox(name, { "aria-label": invitation, placeholder: invitation });
  if (!multi) {
    for (const mark of marks) mark.addEventListener("input", () => retype(typed, ""));
    typed.addEventListener("input", () => typed.value && marks.forEach((mark) => (mark.checked = false)));
  }
  const choices = options.map(({ label, description }, at) =>
    h(
      "label",
      { class: "choice" },
      marks[at],
      h("b", {}, exactly(label)),
      description && h("span", {}, exactly(description)),
    ),
  );
  const heading = [header, multi && "choose any"].filter(Boolean).join(" · ");
  const legend = h("legend", {}, heading && h("small", {}, heading), exactly(question));
  return {
    element: h("fieldset", { class: "question" }, legend, choices, typed),
    answer() {
      const picked = options.filter((_, at) => marks[at].checked).map(({ label }) => label);
      return [...picked, typed.value.trim()].filter(Boolean).join(", ");
    },
  };
}
