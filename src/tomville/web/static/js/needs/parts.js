// A request's input on the page. Colour is added, and no character is taken away or left unseen.

import { h } from "../dom.js";
import { exactly, lookAlikesIn } from "./exact.js";

/** @import { Part } from "../records.js" */

// The labels of what a program takes letter for letter.
const LITERAL = ["Command", "File", "Address", "Folder", "Tool", "To", "Cc"];

/** @param {Record<string, string>} facts Those that are empty are left out. */
export function factList(facts) {
  const given = Object.entries(facts).filter(([, text]) => text);
  const rows = given.flatMap(([label, text]) => {
    const fact = h("dd", {}, exactly(text, LITERAL.includes(label)));
    fact.append(lookAlikesIn(fact) || "");
    return [h("dt", {}, label), fact];
  });
  return rows.length > 0 && h("dl", { class: "facts exact" }, rows);
}

/** @param {Part} part */
export function partOf({ label, format, text }) {
  /** @type {{kind: string, lines: string[]}[]} */
  const runs = [];
  for (const line of text.split("\n")) {
    const kind = kindOf(format, line);
    if (format === "command" || runs.at(-1)?.kind !== kind) runs.push({ kind, lines: [] });
    runs.at(-1)?.lines.push(line);
  }
  const blocks = runs.map(({ kind, lines }) =>
    h("span", { class: kind }, exactly(`${lines.join("\n")}\n`, LITERAL.includes(label))),
  );
  const shown = h("pre", { class: "exact", "data-format": format }, blocks);
  return h("section", { class: "part" }, h("h3", {}, label), shown, lookAlikesIn(shown));
}

/**
 * @param {string} format
 * @param {string} line
 */
function kindOf(format, line) {
  if (format === "markdown") return line.startsWith("#") ? "title" : "";
  if (format !== "diff") return "";
  if (line.startsWith("@@") || line.startsWith("*** ")) return "title";
  return { "+": "added", "-": "removed" }[line.slice(0, 1)] ?? "";
}
