// The rooms that are shown: all of them where they fit, or else one. The server sends nothing of the others.

import { isLive, on, ville } from "../ville.js";
import { HERE, labelOf, places } from "./places.js";
import { roomsAbreast } from "./plan.js";
import { mountRoom } from "./room.js";
import { makeStrip } from "./strip.js";

const STRIP_PIXELS = 48;

/**
 * @param {HTMLElement} element It is filled, and so needs a size of its own.
 * @param {Parameters<typeof mountRoom>[2]} page
 */
export function mountFloor(element, page) {
  const rooms = new Map([[HERE, mountRoom(HERE, element, page)]]);
  const strip = makeStrip({ choose: (label) => go(label, true), walk, showAll: () => go(current, false) });
  let [current, isZoomed, abreast, shown] = [HERE, false, 0, [HERE]];

  /** @param {string} label */
  function roomCalled(label) {
    const room = rooms.get(label) ?? mountRoom(label, element, page);
    rooms.set(label, room);
    return room;
  }

  function arrange() {
    if (!ville.state) return;
    const all = places();
    const labels = all.map((place) => place.label);
    const largest = Math.max(...all.map((place) => place.agents.length));
    if (!labels.includes(current)) [current, isZoomed] = [HERE, false];
    const before = shown.join();
    if (all.length > 1 && element.clientWidth) {
      // Not the floor's own size: All can give the strip a second row, and the choice would flip for ever.
      const { width, height } = /** @type {Element} */ (element.parentElement).getBoundingClientRect();
      abreast = roomsAbreast({ width, height: height - STRIP_PIXELS }, all.length, largest);
    }
    const showsAll = all.length > 1 && abreast > 0 && !isZoomed;
    shown = showsAll ? labels : [current];
    strip.show(all, showsAll ? "" : current, abreast > 0);
    element.classList.toggle("shared", showsAll);
    element.style.setProperty("--abreast", `${showsAll ? abreast : 1}`);
    for (const [order, place] of all.entries()) {
      if (!shown.includes(place.label)) continue;
      const room = roomCalled(place.label);
      room.describe(place);
      room.element.style.order = `${order}`;
      // Rooms side by side have one scale, which suits the largest team.
      room.seat(showsAll ? largest : place.agents.length);
    }
    for (const [label, room] of rooms) room.element.hidden = !shown.includes(label);
    if (shown.join() !== before) page.onResize(size());
  }

  function size() {
    const sizes = shown.map((label) => roomCalled(label).size());
    const [columns, rows] = [sizes.map((each) => each.columns), sizes.map((each) => each.rows)];
    return { ...sizes[0], columns: Math.min(...columns), rows: Math.min(...rows), rooms: shown.join() };
  }

  /**
   * @param {string} label
   * @param {boolean} alone
   */
  function go(label, alone) {
    [current, isZoomed] = [label, alone && abreast > 0];
    arrange();
  }

  /** @param {number} step All rooms together are one of the stops, where they fit. */
  function walk(step) {
    const stops = [...(abreast ? [""] : []), ...places().map((place) => place.label)];
    const next = stops.at((stops.indexOf(shown.length > 1 ? "" : current) + step) % stops.length);
    go(next || current, !!next);
  }

  element.before(strip.element);
  new ResizeObserver(arrange).observe(element);
  on(["state"], arrange);
  on(["connection"], () => rooms.forEach((room) => room.setConnected(isLive())));
  addEventListener("keydown", (event) => {
    const isMeant = event.key.toLowerCase() === "r" && !(event.ctrlKey || event.metaKey || event.altKey);
    const isBusy = document.querySelector("dialog, input:focus, textarea:focus");
    if (isMeant && !isBusy && strip.element.checkVisibility()) walk(event.shiftKey ? -1 : 1);
  });

  return {
    size,
    /**
     * @param {string} event Another machine's parts end in @MACHINE.
     * @param {any} data
     */
    receive(event, data) {
      const [name, machine] = event.split("@");
      rooms.get(machine ? `@${machine}` : HERE)?.receive(name, data);
    },
    /** @param {string} name An agent, whose room is shown. */
    select(name) {
      go(labelOf(name), isZoomed);
      for (const room of rooms.values()) room.select(name);
    },
  };
}
