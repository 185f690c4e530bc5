// A request's input on the page. Colour is added, and no character is taken away or left unseen.

import { h } from "../dom.js";

/** @import { Part } from "../records.js" */

const UNSEEN = /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc])/u;

/**
 * The text, with each character that would not show written as its escape.
 * @param {string} text
 */
export function exactly(text) {
  return text.split(UNSEEN).map((piece, at) => (at % 2 ? h("mark", {}, escapeOf(piece)) : piece));
}

/** @param {Record<string, string>} facts Those that are empty are left out. */
export function factList(facts) {
  const given = Object.entries(facts).filter(([, text]) => text);
  const rows = given.flatMap(([label, text]) => [h("dt", {}, label), h("dd", {}, exactly(text))]);
  return rows.length > 0 && h("dl", { class: "facts exact" }, rows);
}

/** @param {Part} part */
export function partOf({ label, format, text }) {
  /** @type {{kind: string, lines: string[]}[]} */
  const runs = [];
  for (const line of text.split("\n")) {
    const kind = kindOf(format, line);
    if (runs.at(-1)?.kind !== kind) runs.push({ kind, lines: [] });
    runs.at(-1)?.lines.push(line);
  }
  const blocks = runs.map(({ kind, lines }) => h("span", { class: kind }, exactly(`${lines.join("\n")}\n`)));
  return h(
    "section",
    { class: "part" },
    h("h3", {}, label),
    h("pre", { class: "exact", "data-format": format }, blocks),
  );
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

/** @param {string} character */
function escapeOf(character) {
  if (character === "\t") return "⇥   ";
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
}
