// A message to the owner. Opening it marks it as read.

import { button, fill, h, setText } from "../dom.js";
import { portrait } from "../faces.js";
import { Sheet } from "../sheet.js";
import { linkTo } from "../views.js";
import { offers } from "../ville.js";
import { when } from "../words.js";

/** @import { Message } from "../records.js" */

/** @param {Message} message */
export function openMessage(message) {
  const sheet = new Sheet(`From ${message.from}`, { lead: portrait(message.from) });
  setText(sheet.aside, when(message.time));
  fill(sheet.body, h("p", { class: "prose", dir: "auto" }, message.text));
  const reply = () => {
    sheet.close();
    location.assign(linkTo("chat", message.from));
  };
  sheet.offer(button(offers("send") ? "Reply" : "Conversation", reply, "primary"));
  if (offers("send")) sheet.carryOut("inbox", { id: message.id });
  return sheet;
}
