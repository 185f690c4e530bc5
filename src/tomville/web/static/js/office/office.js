// The live picture of the room. The server says what goes where, and this draws it at the screen's own pace.

/** @import { Pet, Picture } from "./records.js" */

import { h, reducedMotion } from "../dom.js";
import { roomFor } from "./fit.js";
import { drawFrame, frameSeconds } from "./frame.js";
import { Motion } from "./motion.js";
import { Pen } from "./pen.js";
import { targetAt } from "./targets.js";
import { UNPACKERS } from "./unpacking.js";

/** @typedef {{columns: number, rows: number, still: boolean}} Size In tiles. */

const RESIZE_MILLISECONDS = 150;

/**
 * @param {HTMLElement} element It is filled, and so needs a size of its own.
 * @param {object} page
 * @param {(name: string) => void} page.onAgent
 * @param {() => void} page.onBoard
 * @param {(size: Size) => void} page.onResize
 */
export function mountOffice(element, { onAgent, onBoard, onResize }) {
  const canvas = h("canvas", { class: "office-picture" });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const font = getComputedStyle(element).getPropertyValue("--mono") || "monospace";
  const motion = new Motion();
  /** @type {Partial<Picture>} */
  let parts = {};
  let arriving = parts;
  /** @type {{pen: Pen, pets: Pet[], picture: Picture} | undefined} */
  let drawn;
  let unpacked = Promise.resolve();
  let [selected, isConnected, agents, waiting] = ["", true, 0, 0];
  let [frameRequest, frameTimer, resizeTimer] = [0, 0, 0];

  function pixels() {
    const { width, height } = element.getBoundingClientRect();
    return [Math.floor(width * devicePixelRatio), Math.floor(height * devicePixelRatio)];
  }

  /** @returns {Size} */
  function size() {
    const [width, height] = pixels();
    return { ...roomFor(width, height, agents), still: reducedMotion.matches };
  }

  /** A hidden tab gets no animation frames, so it draws nothing and sets no timer. */
  function redraw() {
    frameRequest ||= requestAnimationFrame(() => {
      frameRequest = 0;
      draw();
    });
  }

  function draw() {
    clearTimeout(frameTimer);
    const { room, cast, fittings, scene } = parts;
    if (!(room && cast && fittings && scene && canvas.width && canvas.height)) return;
    const picture = { room, cast, fittings, scene };
    const pen = new Pen(context, room, font);
    const still = room.still || reducedMotion.matches;
    motion.beginFrame(scene, still);
    drawn = { pen, picture, pets: drawFrame(pen, picture, motion, selected) };
    const seconds = frameSeconds(picture);
    if (still || !isConnected) return;
    if (motion.isUnderWay) redraw();
    else if (seconds < Infinity) frameTimer = setTimeout(redraw, (seconds - (motion.now % seconds)) * 1000);
  }

  /** @param {string} name Nobody's, if empty. */
  function select(name) {
    selected = name;
    redraw();
  }

  function resize() {
    const [width, height] = pixels();
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, {
      width: `${width / devicePixelRatio}px`,
      height: `${height / devicePixelRatio}px`,
    });
    draw();
    clearTimeout(resizeTimer);
    resizeTimer = setTimeout(() => onResize(size()), RESIZE_MILLISECONDS);
  }

  /** A window that moves to another screen keeps its size. */
  function watchResolution() {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", () => (resize(), watchResolution()), { once: true });
  }

  /** @param {MouseEvent} event */
  function targetOf({ offsetX, offsetY }) {
    const point = drawn?.pen.pointAt(offsetX * devicePixelRatio, offsetY * devicePixelRatio);
    return drawn && point && targetAt(point, drawn.pets, drawn.picture);
  }

  /**
   * Images take a moment to unpack, and the events behind them wait, so that no frame mixes two rooms.
   * @param {string} name
   * @param {any} data
   */
  function take(name, data) {
    if (name === "scene") motion.setClock(data.now);
    if (name === "fittings") canvas.ariaLabel = data.description;
    waiting++;
    unpacked = unpacked
      .then(async () => {
        const part = await UNPACKERS[name](data);
        arriving = { ...arriving, [name]: part };
      })
      .catch(reportError)
      .then(() => {
        if (--waiting) return;
        parts = arriving;
        redraw();
      });
  }

  Object.assign(canvas, { role: "img", ariaLabel: "The office.", width: 0, height: 0 });
  canvas.addEventListener("pointermove", (event) => canvas.classList.toggle("pointing", !!targetOf(event)));
  canvas.addEventListener("click", (event) => {
    const target = targetOf(event);
    if (target?.agent) onAgent(target.agent);
    else if (target) onBoard();
    else select("");
  });
  element.append(canvas);
  new ResizeObserver(resize).observe(element);
  reducedMotion.addEventListener("change", resize);
  watchResolution();

  return {
    size,
    select,
    /**
     * @param {string} name
     * @param {any} data
     */
    receive(name, data) {
      if (Object.hasOwn(UNPACKERS, name)) take(name, data);
    },
    /** @param {number} count A larger team gets a finer room. */
    seat(count) {
      if (count === agents) return;
      agents = count;
      onResize(size());
    },
    /** @param {boolean} connected */
    setConnected(connected) {
      isConnected = connected;
      canvas.classList.toggle("disconnected", !connected);
      redraw();
    },
  };
}
