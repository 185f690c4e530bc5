// Puts the page together.

import { abandonCalls } from "./api.js";
import { mountBoard } from "./board/board.js";
import { mountChat } from "./chat/chat.js";
import { byId } from "./dom.js";
import { mountConnection, mountMasthead } from "./masthead.js";
import { mountLadder } from "./needs/ladder.js";
import { mountNeeds, needsOf } from "./needs/queue.js";
import { mountFloor } from "./rooms/floor.js";
import { openStream } from "./stream.js";
import { openAgent } from "./team/agent.js";
import { mountEvents } from "./team/events.js";
import { mountTeam } from "./team/team.js";
import { isShown, linkTo, mountTabs, offerView, onView } from "./views.js";
import { follow, isLive, offers, publish, ville } from "./ville.js";

let [isMounted, hasEditor] = [false, false];
let resized = () => {};

mountTabs();
mountConnection();

const office = mountFloor(byId("office"), {
  onAgent: showAgent,
  onBoard: () => location.assign(linkTo("board")),
  onResize: () => resized(),
});

resized = openStream({
  size: () => (isShown("office") ? office.size() : null),
  receive(name, data) {
    publish(/** @type {any} */ (name), data);
    if (name === "state" && !isMounted) mountViews();
    office.receive(name, data);
  },
  report(connection) {
    if (connection === ville.connection) return;
    if (isLive()) {
      abandonCalls();
      publish("trouble", { message: "" });
    }
    publish("connection", connection);
  },
});
onView(resized);

function mountViews() {
  isMounted = true;
  mountMasthead();
  mountLadder();
  mountNeeds(office.select);
  mountTeam(showAgent);
  mountEvents();
  mountBoard();
  mountChat();
  follow(["hello"], () => {
    offerView("board", offers("task list"));
    offerView("chat", offers("conversations"));
  });
  onView(showEditor);
  showEditor();
}

/** @param {string} name */
function showAgent(name) {
  office.select(name);
  const sheet = openAgent(name);
  sheet.body.prepend(needsOf(name, sheet));
}

async function showEditor() {
  if (hasEditor || !isShown("pets")) return;
  hasEditor = true;
  const { mountEditor } = await import("./editor/editor.js");
  mountEditor(byId("pets-view"));
}
