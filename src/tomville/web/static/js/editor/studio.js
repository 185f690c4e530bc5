// The work in hand, its history, and what is chosen. It is kept in the browser, so a reload loses nothing.

import { colourOf } from "../faces.js";
import { toast } from "../telling.js";
import { ville } from "../ville.js";
import { blank, blocksDoubled, frameCount, isSame, loopOf, MOST } from "./drawing.js";

/** @import { Drawing, Poses, Resolution } from "./drawing.js" */
/** @import { Frame } from "./grid.js" */
/** @typedef {"pencil" | "eraser" | "fill" | "picker"} Tool */
/**
 * @typedef {object} Work
 * @property {string} name The pet that was opened or last saved. Empty for a blank.
 * @property {Drawing} original As it was then.
 * @property {Drawing} drawing
 * @property {Resolution} resolution
 * @property {string} pose
 * @property {number} at The frame.
 */

// Not for one ville: pets are the user's, and one begun in the demo can be finished elsewhere.
const KEY = "tomville/pet";
const MOST_UNDONE = 500;
const ANY_AGENT = "#7cc7ff";

export class Studio {
  /** @type {Work} */
  work = JSON.parse(localStorage.getItem(KEY) ?? "null") ?? workOn("", blank());
  choices = { tool: /** @type {Tool} */ ("pencil"), letter: "", mirror: false, onion: false };
  /** @type {Work[]} */
  past = [];
  /** @type {Work[]} */
  future = [];
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {unknown} */
  #gesture = null;

  constructor() {
    // Another tab's work becomes this one's, so that neither silently writes over the other's.
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== KEY || !newValue) return;
      this.#remember(KEY);
      this.work = JSON.parse(newValue);
      this.#tell();
    });
  }

  get isUnsaved() {
    return !isSame(this.work.drawing, this.work.original);
  }

  /** A fine drawing starts as the terminal's, doubled, and is the pet's once it has been changed. */
  get poses() {
    const { drawing, resolution } = this.work;
    return drawing[resolution] ?? blocksDoubled(drawing) ?? drawing.blocks;
  }

  /** Likewise, a pose starts as what plays in its place. */
  get loop() {
    return loopOf(this.poses, this.work.pose);
  }

  get at() {
    return Math.min(this.work.at, this.loop.length - 1);
  }

  get frame() {
    return this.loop[this.at];
  }

  get letter() {
    const { palette } = this.work.drawing;
    return this.choices.letter in palette ? this.choices.letter : Object.keys(palette)[0];
  }

  /** That of an agent who wears this pet, or else of the first. */
  get agentColour() {
    const { agents } = ville.state;
    const model = agents.find((agent) => agent.sprite === this.work.name) ?? agents[0];
    return model && model.name in ville.faces ? colourOf(model.name) : ANY_AGENT;
  }

  /**
   * @param {() => void} listener Runs now, and after every change.
   * @param {AbortSignal} [signal]
   */
  follow(listener, signal) {
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
    listener();
  }

  /** @param {Partial<Studio["choices"]>} choices */
  choose(choices) {
    Object.assign(this.choices, choices);
    this.#tell();
  }

  /**
   * A change that is no step of the history.
   * @param {Partial<Work>} part
   */
  turnTo(part) {
    this.work = { ...this.work, ...part };
    try {
      localStorage.setItem(KEY, JSON.stringify(this.work));
    } catch {
      toast("This browser has no room to keep your drawing. Save it before you leave.", "blocked");
    }
    this.#tell();
  }

  /**
   * @param {Partial<Work>} part
   * @param {unknown} [gesture] Changes in a row that have the same one are undone together.
   */
  change(part, gesture = {}) {
    if (isSame({ ...this.work, ...part }, this.work)) return;
    this.#remember(gesture);
    this.turnTo(part);
  }

  /**
   * @param {string} name
   * @param {Drawing} drawing
   */
  open(name, drawing) {
    this.change(workOn(name, drawing));
  }

  /**
   * @param {Poses} poses
   * @param {number} [at]
   * @param {unknown} [gesture]
   */
  setPoses(poses, at = this.at, gesture) {
    const { drawing, resolution } = this.work;
    if (isSame(poses, this.poses)) return this.turnTo({ at });
    if (frameCount(poses) > MOST.frames)
      return toast(`A drawing has at most ${MOST.frames} frames.`, "blocked");
    const changed = drawing.fine || blocksDoubled(drawing) ? resolution : "blocks";
    this.change({ drawing: { ...drawing, [changed]: poses }, at }, gesture);
  }

  /**
   * @param {Frame[]} loop
   * @param {number} [at]
   * @param {unknown} [gesture]
   */
  setLoop(loop, at, gesture) {
    this.setPoses({ ...this.poses, [this.work.pose]: loop }, at, gesture);
  }

  /**
   * @param {Frame} frame
   * @param {unknown} [gesture]
   */
  setFrame(frame, gesture) {
    if (!isSame(frame, this.frame)) this.setLoop(this.loop.with(this.at, frame), this.at, gesture);
  }

  /**
   * @param {string} name
   * @param {Drawing} drawing
   */
  markSaved(name, drawing) {
    // Undoing a stroke now departs from what is on disk.
    for (const step of [...this.past, ...this.future]) {
      if (step.original === this.work.original) Object.assign(step, { name, original: drawing });
    }
    this.turnTo({ name, original: drawing });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * @param {Work[]} from
   * @param {Work[]} to
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push(this.work);
    this.#gesture = null;
    this.turnTo(step);
  }

  /** @param {unknown} gesture */
  #remember(gesture) {
    if (gesture !== this.#gesture) this.past = [...this.past.slice(1 - MOST_UNDONE), this.work];
    this.future = [];
    this.#gesture = gesture;
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}

/**
 * @param {string} name
 * @param {Drawing} drawing
 * @returns {Work}
 */
function workOn(name, drawing) {
  return {
    name,
    original: drawing,
    drawing,
    resolution: drawing.fine ? "fine" : "blocks",
    pose: "standing",
    at: 0,
  };
}
