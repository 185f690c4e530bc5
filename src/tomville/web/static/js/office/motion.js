// Where things are between two scenes. A pet follows its route, and what the server moves aside glides there.

/** @import { Box, Point, Route, Scene } from "./records.js" */

import { TILE } from "./records.js";

// A little over the server's step, so that a parcel does not pause between two.
const GLIDE_SECONDS = 0.12;
const LONGEST_GLIDE = 16;
// A scene that seems later than this did not lag on its way: the clocks have drifted, or it is a new world's.
const LONGEST_LAG = 0.25;

export class Motion {
  /** The world's time of the frame that is being drawn. */
  now = 0;
  /** Whether the next frame will differ from this one by more than a beat. */
  isUnderWay = false;
  #behind = Infinity;
  #still = false;
  /** @type {Map<string, Route>} */
  #routes = new Map();
  /** @type {Map<string, {from: Point, to: Point, since: number}>} */
  #glides = new Map();
  /** @type {Set<string>} */
  #placed = new Set();

  /**
   * Keeps to the scene that came the quickest, so that a slow one causes no jerk.
   * @param {number} now A scene's, as it arrives.
   */
  setClock(now) {
    const behind = performance.now() / 1000 - now;
    if (behind < this.#behind || behind > this.#behind + LONGEST_LAG) this.#behind = behind;
  }

  /**
   * @param {Scene} scene
   * @param {boolean} still
   */
  beginFrame(scene, still) {
    for (const key of this.#glides.keys()) if (!this.#placed.has(key)) this.#glides.delete(key);
    this.#placed.clear();
    this.#routes = new Map(Object.entries(scene.routes));
    this.#still = still;
    this.now = still ? scene.now : performance.now() / 1000 - this.#behind;
    this.isUnderWay = false;
  }

  /**
   * How many frames of this length have gone by.
   * @param {number} seconds
   */
  count(seconds) {
    return this.#still ? 0 : Math.floor(this.now / seconds);
  }

  /**
   * How many tiles of its route lie behind it.
   * @param {string} whose
   */
  covered(whose) {
    const route = this.#routes.get(whose);
    return route ? Math.max(0, Math.min((this.now - route.start) * route.speed, route.tiles.length - 1)) : 0;
  }

  /**
   * The corner of its tile. That of the room for what has no route.
   * @param {string} whose
   * @returns {Point}
   */
  corner(whose) {
    const tiles = this.#routes.get(whose)?.tiles ?? [[0, 0]];
    const covered = this.covered(whose);
    const [[x, y], [nextX, nextY]] = [tiles[Math.floor(covered)], tiles[Math.ceil(covered)]];
    this.isUnderWay ||= !this.#still && covered < tiles.length - 1;
    return { x: TILE * (x + (nextX - x) * (covered % 1)), y: TILE * (y + (nextY - y) * (covered % 1)) };
  }

  /**
   * The thing at its place in the room.
   * @template {Box & {whose: string}} Thing
   * @param {Thing} thing
   * @param {string} key The same from scene to scene, and no other thing's.
   * @returns {Thing}
   */
  place(thing, key) {
    const [corner, offset] = [this.corner(thing.whose), this.#glided(thing, key)];
    return { ...thing, x: corner.x + offset.x, y: corner.y + offset.y };
  }

  /**
   * @param {Point} to
   * @param {string} key
   */
  #glided(to, key) {
    const time = performance.now() / 1000;
    const glide = this.#glides.get(key);
    this.#placed.add(key);
    const share = glide && !this.#still ? Math.min(1, (time - glide.since) / GLIDE_SECONDS) : 1;
    let here = glide ? between(glide.from, glide.to, share) : to;
    if (this.#still || Math.hypot(to.x - here.x, to.y - here.y) > LONGEST_GLIDE) here = to;
    if (glide?.to.x !== to.x || glide.to.y !== to.y) this.#glides.set(key, { from: here, to, since: time });
    this.isUnderWay ||= here.x !== to.x || here.y !== to.y;
    return here;
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 */
function between(from, to, share) {
  return share < 1 ? { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share } : to;
}
