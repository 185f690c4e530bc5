// The strip of rooms: who works in each, who needs you, and the state of its link.

import { h, showList } from "../dom.js";
import { dotted, when } from "../words.js";

/** @import { Place } from "./places.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * @param {object} floor
 * @param {(label: string) => void} floor.choose
 * @param {(step: number) => void} floor.walk
 * @param {() => void} floor.showAll
 */
export function makeStrip({ choose, walk, showAll }) {
  const all = h("button", { type: "button", class: "all", onclick: showAll }, h("b", {}, "All"));
  const tabs = h("div", { class: "tabs" });
  const element = h("nav", { id: "room-strip", "aria-label": "Rooms", hidden: true, onkeydown }, all, tabs);
  let last = "";

  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    if (!Object.hasOwn(STEPS, key)) return;
    walk(STEPS[key]);
    chosen()?.focus();
  }

  /** @returns {HTMLElement | null} */
  function chosen() {
    return element.querySelector('[aria-pressed="true"]');
  }

  /**
   * @param {Place} place
   * @param {boolean} isChosen
   */
  function tabOf(place, isChosen) {
    const { label, needs } = place;
    const [words, tone] = stateOf(place);
    const meaning = h("span", { class: "unseen" }, needs === 1 ? " needs you" : " need you");
    return h(
      "button",
      { type: "button", "aria-pressed": `${isChosen}`, onclick: () => choose(label) },
      h("b", {}, label),
      needs > 0 && h("span", { class: "waiting" }, `!${needs}`, meaning),
      h("span", { class: "toned", "data-tone": tone }, words),
    );
  }

  return {
    element,
    /**
     * @param {Place[]} places
     * @param {string} alone The room that has the floor to itself; empty if all share it.
     * @param {boolean} allFit
     */
    show(places, alone, allFit) {
      element.hidden = places.length < 2;
      all.hidden = !allFit;
      all.ariaPressed = `${!alone}`;
      showList(
        tabs,
        places,
        (place) => place.label,
        (place) => tabOf(place, place.label === alone),
      );
      if (alone !== last) chosen()?.scrollIntoView({ block: "nearest", inline: "nearest" });
      last = alone;
    },
  };
}

/**
 * @param {Place} place
 * @returns {[string, string]} In words, and their tone.
 */
function stateOf({ machine, agents, answers }) {
  if (machine && machine.state !== "linked") {
    const state = machine.state === "lost" ? `× lost ${when(machine.since)}` : "… connecting";
    const queued = machine.queued + answers;
    return [dotted([state, queued && `${queued} queued`]), "unknown"];
  }
  const working = agents.filter((agent) => agent.presence === "running" && agent.status === "working").length;
  return [`● ${working} working`, working ? "working" : "dim"];
}
