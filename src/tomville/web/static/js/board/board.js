// The board: its columns, each a page of cards at a time.

import { call, read, refusalOf } from "../api.js";
import { button, byId, fill, h, setText, showList } from "../dom.js";
import { icon } from "../icons.js";
import { reloader } from "../reloading.js";
import { announce, toast } from "../telling.js";
import { isShown, onView } from "../views.js";
import { follow, offers, onTopics, ville } from "../ville.js";
import { when } from "../words.js";
import { COLUMNS, PRIORITIES, TONES, cardFace } from "./cards.js";
import { openCard } from "./details.js";
import { allowDragging, glide } from "./dragging.js";
import { openForm } from "./form.js";
import { allowKeys } from "./keys.js";

/** @import { Card } from "../records.js" */

/**
 * What the mouse, a finger and the keyboard may do to the board.
 * @typedef {object} Moves
 * @property {(isHeld: boolean) => void} hold While a card is held, the board does not change under it.
 * @property {(column: string | undefined) => void} aim
 * @property {(id: string, column: string | undefined, from?: DOMRect) => void} drop
 */

const CARDS_A_PAGE = 25;
const FINISHED_A_PAGE = 10;

export function mountBoard() {
  const view = byId("board-view");
  const lanes = Object.keys(COLUMNS).map((column) => laneOf(column, () => reload()));
  const search = h("input", {
    type: "search",
    class: "field",
    placeholder: "Find a card",
    "aria-label": "Find a card",
  });
  const add = button([icon("plus"), "New card"], () => openForm(null, reveal), "primary");
  const [remark, keys] = [h("p", { class: "board-remark" }), h("p", { id: "board-keys" })];
  /** @type {Map<string, string>} Moves that are shown already, and not confirmed yet. */
  const moving = new Map();
  /** @type {Promise<unknown>} One move at a time, so that they arrive in order. */
  let latestMove = Promise.resolve();
  let [isHeld, loadedFor] = [false, ""];

  fill(
    view,
    h("div", { class: "toolbar" }, search, add, keys),
    remark,
    h(
      "div",
      { class: "lane-tabs" },
      lanes.map((lane) => lane.tab),
    ),
    h(
      "div",
      { class: "lanes" },
      lanes.map((lane) => lane.element),
    ),
  );

  const reload = reloader(
    async () => {
      if (!isShown("board")) return;
      const text = search.value.trim();
      const asked = lanes.map(({ column, limit }) =>
        read("task list", { column, limit, search: text || undefined }),
      );
      for (const [at, cards] of (await Promise.all(asked)).entries()) lanes[at].cards = cards;
      loadedFor = text;
      show();
    },
    (trouble) => toast(trouble, "blocked"),
  );

  function show() {
    if (isHeld || !isShown("board")) return;
    const canMove = offers("task move");
    const focused = view.querySelector(".card:focus")?.getAttribute("data-card");
    // A card that moved between two of the reads is in both.
    const cards = [...new Map(lanes.flatMap((lane) => lane.cards).map((card) => [card.id, card])).values()];
    for (const lane of lanes) {
      const own = cards.filter((card) => (moving.get(card.id) ?? card.column) === lane.column);
      lane.show(own, loadedFor !== "", canMove);
    }
    if (focused) faceOf(focused)?.focus({ preventScroll: true });
    add.hidden = !offers("task new");
    setText(keys, `Enter opens a card.${canMove ? " Drag it, or press Space and use the arrows." : ""}`);
    const { offline_since: since, errors } = ville.state;
    setText(
      remark,
      since ? `The board's source has been out of reach since ${when(since)}.` : (errors[0] ?? ""),
    );
  }

  /** @param {string} id */
  function faceOf(id) {
    return /** @type {HTMLElement | null} */ (view.querySelector(`[data-card="${CSS.escape(id)}"]`));
  }

  /** @param {string} id */
  async function reveal(id) {
    search.value = "";
    await reload();
    faceOf(id)?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {string} id
   * @param {DOMRect | undefined} from
   */
  function settle(id, from) {
    show();
    const face = faceOf(id);
    if (face?.matches(":focus-visible")) face.scrollIntoView({ block: "nearest" });
    if (face && from) glide(face, from);
  }

  /** @type {Moves} */
  const moves = {
    hold(held) {
      isHeld = held;
    },
    aim(column) {
      for (const lane of lanes) {
        for (const target of [lane.element, lane.tab])
          target.classList.toggle("aimed", lane.column === column);
      }
    },
    async drop(id, column, from = faceOf(id)?.getBoundingClientRect()) {
      const home = faceOf(id)?.closest("[data-column]")?.getAttribute("data-column");
      moves.aim(undefined);
      isHeld = false;
      if (!column || column === home) return settle(id, from);
      moving.set(id, column);
      settle(id, from);
      try {
        const move = latestMove.then(() => call("task move", { id, column }));
        latestMove = move.catch(() => {});
        const card = await move;
        announce(`${id} is in ${COLUMNS[card.column]}.`);
        await reload();
      } catch (error) {
        toast(`${id} was not moved. ${refusalOf(error).message}`, "blocked");
      }
      if (moving.get(id) === column) moving.delete(id);
      settle(id, faceOf(id)?.getBoundingClientRect());
    },
  };

  allowDragging(view, moves);
  allowKeys(view, moves);
  view.addEventListener("click", ({ target }) => {
    const id = /** @type {Element} */ (target).closest("[data-card]")?.getAttribute("data-card");
    if (id) openCard(id);
  });
  search.addEventListener("input", reload);
  follow(["hello", "state", "faces"], show);
  onTopics(["task.", "board."], reload);
  onView(reload);
  reload();
}

/**
 * @param {string} column
 * @param {() => void} reload
 */
function laneOf(column, reload) {
  const page = column === "done" ? FINISHED_A_PAGE : CARDS_A_PAGE;
  const [count, tabCount, list] = [h("span", { class: "count" }), h("b"), h("ul")];
  const more = button("Show more", () => {
    lane.limit += page;
    reload();
  });
  const place = { "data-column": column, "data-tone": TONES[column] };
  const heading = h("h2", { class: "heading" }, COLUMNS[column], " ", count);
  const element = h(
    "section",
    { class: "lane", "aria-label": COLUMNS[column], ...place },
    heading,
    list,
    more,
  );
  const lane = {
    column,
    element,
    tab: h(
      "button",
      { type: "button", ...place, onclick: () => element.scrollIntoView() },
      COLUMNS[column],
      " ",
      tabCount,
    ),
    limit: page,
    /** @type {Card[]} */
    cards: [],
    /**
     * @param {Card[]} cards In the order of their making.
     * @param {boolean} isSearch
     * @param {boolean} canMove
     */
    show(cards, isSearch, canMove) {
      const urgency = (/** @type {Card} */ card) => PRIORITIES.indexOf(card.priority);
      const ordered =
        column === "done" ? cards.toReversed() : cards.toSorted((a, b) => urgency(a) - urgency(b));
      const total = isSearch ? Infinity : ville.state.columns[column];
      more.hidden = lane.cards.length < lane.limit || lane.cards.length >= total;
      const size = more.hidden ? `${cards.length}` : isSearch ? `${cards.length}+` : `${total}`;
      for (const label of [count, tabCount]) setText(label, size);
      showList(
        list,
        ordered,
        (card) => card.id,
        (card) => h("li", {}, cardFace(card, canMove)),
      );
    },
  };
  more.hidden = true;
  return lane;
}
