// Frames on canvases. Each has one dot for a pixel, and its style enlarges it.

import { h, reducedMotion } from "../dom.js";
import { paintRows } from "../faces.js";
import { AGENT, loopOf, shownAt } from "./drawing.js";

/** @import { Resolution } from "./drawing.js" */
/** @import { Frame } from "./grid.js" */
/** @import { Studio } from "./studio.js" */

// As the office plays them.
/** @type {Record<string, number>} */
const MILLISECONDS = { walking: 120, sleeping: 1000 };
const USUAL_MILLISECONDS = 400;

export function picture() {
  return h("canvas", { class: "pet-picture", "aria-hidden": "true" });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string[][]} rows Colours, or "" for none.
 * @param {string} agentColour
 */
export function showColours(canvas, rows, agentColour) {
  const worn = rows.map((row) => row.map((colour) => (colour === AGENT ? agentColour : colour)));
  return paintRows(canvas, worn);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 * @param {Studio} studio
 */
export function showFrame(canvas, frame, { work, agentColour }) {
  const rows = frame.map((row) => [...row].map((letter) => work.drawing.palette[letter] ?? ""));
  return showColours(canvas, rows, agentColour);
}

/**
 * Plays the chosen pose for as long as it can be seen.
 * @param {Studio} studio
 * @param {Resolution} resolution
 * @param {AbortSignal} [signal]
 */
export function preview(studio, resolution, signal) {
  const canvas = picture();
  let [beat, timer, request] = [0, 0, 0];

  function show() {
    const loop = loopOf(shownAt(studio.work.drawing, resolution), studio.work.pose);
    showFrame(canvas, loop[reducedMotion.matches ? 0 : beat % loop.length], studio);
  }

  function play() {
    show();
    beat += 1;
    if (reducedMotion.matches) return;
    // A hidden tab gets no animation frames.
    const next = () => (request = requestAnimationFrame(play));
    timer = setTimeout(next, MILLISECONDS[studio.work.pose] ?? USUAL_MILLISECONDS);
  }

  new IntersectionObserver((sightings) => {
    clearTimeout(timer);
    cancelAnimationFrame(request);
    if (sightings.at(-1)?.isIntersecting) play();
  }).observe(canvas);
  studio.follow(show, signal);
  return canvas;
}
