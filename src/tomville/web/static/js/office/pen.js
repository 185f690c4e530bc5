// Draws in the art's pixels, and lands every edge on one of the screen's.

/** @import { Box, Point, Room, Sheet } from "./records.js" */

import { scaleFor } from "./fit.js";
import { lineOf, MIDDLE_DOT } from "./lettering.js";

// A cell is two pixels wide. That holds five dots, or a monospaced letter of this size.
const DOTS_A_PIXEL = 2.5;
const LETTER_SIZE = 3.3;
// Where whole dots would leave letters smaller than this share of their cell, the page's font is easier to read.
const LEAST_FILL = 0.7;
const FINE_SCREEN = 2;

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Room} room
   * @param {string} font
   */
  constructor(context, room, font) {
    const { width, height } = context.canvas;
    this.context = context;
    this.room = room;
    this.font = font;
    this.scale = scaleFor(width, height, room.width, room.height);
    this.left = Math.floor((width - room.width * this.scale) / 2);
    /** The width of an outline: finer than the art, and still a whole number of the screen's pixels. */
    this.hair = Math.max(1, Math.round(this.scale / 3)) / this.scale;
    /** In the screen's pixels: whole ones, unless they are too fine to be seen. */
    this.dot =
      devicePixelRatio >= FINE_SCREEN ? this.scale / DOTS_A_PIXEL : Math.floor(this.scale / DOTS_A_PIXEL);
    context.imageSmoothingEnabled = false;
  }

  /** The room's outermost pixels are drawn out to the canvas's edges, so that no margin is left. */
  backdrop() {
    const { context, room, left, scale } = this;
    const across = bands(room.width, left, scale, context.canvas.width);
    for (const [y, height, toY, toHeight] of bands(room.height, 0, scale, context.canvas.height)) {
      for (const [x, width, toX, toWidth] of across) {
        context.drawImage(room.backdrop, x, y, width, height, toX, toY, toWidth, toHeight);
      }
    }
  }

  /**
   * @param {Box} box
   * @param {string} colour
   */
  fill({ x, y, width, height }, colour) {
    const [left, top] = this.#onScreen(x, y);
    const [right, bottom] = this.#onScreen(x + width, y + height);
    this.context.fillStyle = colour;
    this.context.fillRect(left, top, right - left, bottom - top);
  }

  /**
   * A box with its corners clipped.
   * @param {Box} box
   * @param {string} colour
   */
  chip(box, colour, corner = this.hair) {
    this.fill(grown(box, 0, -corner), colour);
    for (const y of [box.y, box.y + box.height - corner]) {
      this.fill({ ...grown(box, -corner, 0), y, height: corner }, colour);
    }
  }

  /**
   * @param {Sheet} sheet
   * @param {string} name
   * @param {number} frame Counts up for ever.
   * @param {Point & {width?: number, height?: number}} place With a width or a height, the rest is cut off.
   */
  sprite({ image, strips }, name, frame, place, mirrored = false) {
    const { context, scale } = this;
    const strip = strips[name];
    if (!strip) return;
    const width = Math.min(strip.width, place.width ?? Infinity);
    const height = Math.min(strip.height, Math.round(place.height ?? Infinity));
    const from = (Math.max(0, Math.floor(frame)) % strip.frames) * strip.width;
    const [x, y] = this.#onScreen(place.x, place.y);
    context.setTransform(mirrored ? -1 : 1, 0, 0, 1, mirrored ? x + width * scale : x, y);
    context.drawImage(image, from, strip.top, width, height, 0, 0, width * scale, height * scale);
    context.resetTransform();
  }

  /**
   * One of the room's props, standing on a point, or as near to it as the room's sides allow.
   * @param {string} name
   * @param {number} frame
   * @param {Point} foot
   */
  prop(name, frame, { x, y }) {
    const { width, height } = this.room.props.strips[name];
    const left = Math.max(0, Math.min(x - Math.floor(width / 2), this.room.width - width));
    this.sprite(this.room.props, name, frame, { x: left, y: y - height });
  }

  /**
   * One line: in pixel letters if it can be, or else in the page's font, squeezed into the box.
   * @param {string} text
   * @param {Box} box
   * @param {{colour: string, bold: boolean}} ink
   * @param {"left" | "center"} align
   */
  text(text, box, { colour, bold }, align) {
    const { context, scale, dot } = this;
    const size = Math.round(LETTER_SIZE * scale);
    const [x, y] = this.#onScreen(box.x + (align === "center" ? box.width / 2 : 0), box.y + box.height / 2);
    const line = this.#lettered(text, box);
    if (line) {
      const left = align === "center" ? x - Math.round((line.width * dot) / 2) : x;
      context.setTransform(dot, 0, 0, dot, left, y - Math.round(MIDDLE_DOT * dot));
      context.fillStyle = colour;
      context.fill(line.path);
      return context.resetTransform();
    }
    const font = `${bold ? 700 : 500} ${size}px ${this.font}`;
    Object.assign(context, { font, fillStyle: colour, textAlign: align, direction: "ltr" });
    context.fillText(text, x, y + Math.round(size * 0.33), box.width * scale);
  }

  /**
   * The label, no wider than its words need.
   * @template {Box & {text: string}} Worded
   * @param {Worded} label
   * @param {number} padding
   * @returns {Worded}
   */
  snug(label, padding) {
    const line = this.#lettered(label.text.trim(), label);
    const spare = line ? label.width - (line.width * this.dot) / this.scale - 2 * padding : 0;
    return { ...label, ...grown(label, -Math.max(0, Math.floor(spare / 2)), 0) };
  }

  /**
   * @param {number} opacity
   * @param {() => void} draw
   */
  faintly(opacity, draw) {
    this.context.globalAlpha = opacity;
    draw();
    this.context.globalAlpha = 1;
  }

  /**
   * The point of the art under one of the screen's pixels.
   * @param {number} x
   * @param {number} y
   */
  pointAt(x, y) {
    return { x: (x - this.left) / this.scale, y: y / this.scale };
  }

  /**
   * @param {string} text
   * @param {Box} box
   */
  #lettered(text, box) {
    const line = this.dot * DOTS_A_PIXEL >= LEAST_FILL * this.scale && lineOf(text);
    return line && line.width * this.dot <= (box.width + 1) * this.scale ? line : null;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #onScreen(x, y) {
    return [this.left + Math.round(x * this.scale), Math.round(y * this.scale)];
  }
}

/**
 * @param {Box} box
 * @param {number} across
 * @param {number} down
 * @returns {Box}
 */
export function grown({ x, y, width, height }, across, down = across) {
  return { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down };
}

/**
 * Along one side: the first pixel, the whole, and the last. Each is a start and a length in the art, then
 * on the canvas.
 * @param {number} length
 * @param {number} margin
 * @param {number} scale
 * @param {number} whole
 */
function bands(length, margin, scale, whole) {
  const end = margin + length * scale;
  return [
    [0, 1, 0, margin],
    [0, length, margin, length * scale],
    [length - 1, 1, end, whole - end],
  ];
}
