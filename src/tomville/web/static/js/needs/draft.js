// A mail that waits for the owner. As with a permission, all of it is read before it can be sent.

import { Decision } from "./decision.js";
import { factList, partOf } from "./parts.js";

/** @import { Need } from "../records.js" */

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} author
 * @property {string} state
 * @property {string[]} to
 * @property {string[]} cc
 * @property {string} subject
 * @property {string} body
 * @property {string} version
 * @property {string} problem
 */

/**
 * @param {Draft} draft
 * @param {Need} need
 */
export function openDraft(draft, need) {
  const sheet = new Decision({
    id: draft.id,
    agent: draft.author,
    title: `${draft.author} · mail ${draft.id}`,
    time: need.since,
    expires: null,
    remark: draft.problem ? `Not sent: ${draft.problem}` : "It goes out only as you see it here.",
    content: [
      factList({ To: draft.to.join("\n"), Cc: draft.cc.join("\n"), Subject: draft.subject }),
      partOf({ label: "Text", format: "text", text: draft.body }),
    ],
    shownBy: "email draft show",
    outcomeOf: (/** @type {Draft} */ now) =>
      ["sent", "discarded"].includes(now.state) && `It is ${now.state}.`,
  });
  sheet.offer(
    sheet.agreeing("email draft send", "Send", () => ({ seen: draft.version })),
    sheet.refusing("email draft discard", "Discard"),
  );
  return sheet;
}
