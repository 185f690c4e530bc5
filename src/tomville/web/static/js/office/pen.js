// Draws in the art's pixels, and lands every edge on one of the screen's.

/** @import { Box, Point, Room, Sheet } from "./records.js" */

import { scaleFor } from "./fit.js";

// A cell is two pixels wide, and a monospaced letter three fifths of its size.
const LETTER_SIZE = 3.3;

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
    this.top = Math.floor((height - room.height * this.scale) / 2);
    /** The width of an outline: finer than the art, and still a whole number of the screen's pixels. */
    this.hair = Math.max(1, Math.round(this.scale / 3)) / this.scale;
    context.imageSmoothingEnabled = false;
  }

  /** The room's outermost pixels are drawn out to the canvas's edges, so that no margin is left. */
  backdrop() {
    const { context, room, left, top, scale } = this;
    const across = bands(room.width, left, scale, context.canvas.width);
    for (const [y, height, toY, toHeight] of bands(room.height, top, scale, context.canvas.height)) {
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
   * One of the room's props, standing on a point.
   * @param {string} name
   * @param {number} frame
   * @param {Point} foot
   */
  prop(name, frame, { x, y }) {
    const { width, height } = this.room.props.strips[name];
    this.sprite(this.room.props, name, frame, { x: x - Math.floor(width / 2), y: y - height });
  }

  /**
   * One line, squeezed if the box is too narrow for it.
   * @param {string} text
   * @param {Box} box
   * @param {{colour: string, bold: boolean}} ink
   * @param {"left" | "center"} align
   */
  text(text, box, { colour, bold }, align) {
    const { context, scale } = this;
    const size = Math.round(LETTER_SIZE * scale);
    const [x, y] = this.#onScreen(box.x + (align === "center" ? box.width / 2 : 0), box.y + box.height / 2);
    const font = `${bold ? 700 : 500} ${size}px ${this.font}`;
    Object.assign(context, { font, fillStyle: colour, textAlign: align, direction: "ltr" });
    context.fillText(text, x, y + Math.round(size * 0.33), box.width * scale);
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
    return { x: (x - this.left) / this.scale, y: (y - this.top) / this.scale };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #onScreen(x, y) {
    return [this.left + Math.round(x * this.scale), this.top + Math.round(y * this.scale)];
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
