// Text that is to be judged: no character is left unseen, or can pass for another.

import { h } from "../dom.js";

// A tall stack of accents can cover the line above it.
const UNSEEN = /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc]|(?<=\p{M}{3})\p{M})/u;
const NOT_ASCII = /(\P{ASCII}+)/u;
const TWIN = "[\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Armenian}\\p{sc=Cherokee}\\p{sc=Lisu}]";
const TWIN_IN_A_LATIN_WORD = new RegExp(`((?<=[A-Za-z])${TWIN}|${TWIN}(?=[A-Za-z]))`, "u");
const MOST_NAMED = 8;

/**
 * The text, with each character that would not show written as its escape, and look-alikes underlined.
 * @param {string} text
 * @param {boolean} [isLiteral] For a command or an address, where a curly quote or a Cyrillic a is another thing.
 */
export function exactly(text, isLiteral = false) {
  const doubtful = isLiteral ? NOT_ASCII : TWIN_IN_A_LATIN_WORD;
  /** @type {(seen: string) => (string | HTMLElement)[]} */
  const underlined = (seen) => seen.split(doubtful).map((piece, at) => (at % 2 ? h("u", {}, piece) : piece));
  return text
    .split(UNSEEN)
    .flatMap((piece, at) => (at % 2 ? h("mark", {}, escapeOf(piece)) : underlined(piece)));
}

/**
 * Says which characters `exactly` has underlined in it, if any.
 * @param {Element} shown
 */
export function lookAlikesIn(shown) {
  const found = [...new Set([...shown.querySelectorAll("u")].flatMap((run) => [...(run.textContent ?? "")]))];
  const named = found
    .slice(0, MOST_NAMED)
    .map((each) => [" ", h("bdi", {}, each), `\u00a0${escapeOf(each)}`]);
  const more = found.length > MOST_NAMED && ` and ${found.length - MOST_NAMED} more`;
  return found.length > 0 && h("p", { class: "toned look-alikes" }, "Not ASCII:", named.flat(), more);
}

/** @param {string} character */
function escapeOf(character) {
  if (character === "\t") return "⇥   ";
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
}
