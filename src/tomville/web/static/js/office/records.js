// What the server sends of the picture. Places are in the art's pixels, and times in the world's seconds.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */
/** @typedef {Box & {sprite: string}} Patch */

/** @typedef {{top: number, width: number, height: number, frames: number}} Strip */
/** @typedef {{image: ImageBitmap, strips: Record<string, Strip>}} Sheet */
/** @typedef {Sheet & {colour: string}} Costume */

/**
 * @typedef {object} Room
 * @property {number} width
 * @property {number} height
 * @property {ImageBitmap} backdrop
 * @property {Sheet} props
 * @property {Patch[]} loops What moves by itself, such as the fish.
 * @property {Patch} door
 * @property {Box} board
 * @property {boolean} roomy Whether its pets are large.
 * @property {string} parcel The sprite that suits its belt.
 * @property {Record<"accent" | "ink" | "paper" | "shadow", string>} colours
 * @property {number} beat
 * @property {boolean} still
 */

/**
 * Text with its place. In a scene, the place of one that is a pet's or a phone's counts from that one's tile.
 * @typedef {Box & {text: string, kind: string, whose: string, colour: string, ground: string | null, bold: boolean}} Label
 */

/**
 * @typedef {object} Fittings
 * @property {Label[]} labels
 * @property {(Point & {ways: number, colour: string})[]} tracks
 * @property {(Box & {name: string})[]} desks
 * @property {string} description
 */

/** @typedef {{tiles: [number, number][], start: number, speed: number}} Route */
/** @typedef {{whose: string, sprite: string}} Traveller */

/**
 * Its place counts from its tile.
 * @typedef {Box & {whose: string, form: string, pose: string, left: boolean, hops: boolean, at_desk: boolean}} Pet
 */

/**
 * @typedef {object} Scene
 * @property {number} now
 * @property {Record<string, Route>} routes
 * @property {Pet[]} pets
 * @property {Pet[]} helpers
 * @property {Traveller[]} travellers
 * @property {Label[]} labels
 * @property {Patch[]} screens
 * @property {(Box & {runs: boolean})[]} belts
 * @property {boolean} door_open
 * @property {boolean} asleep
 */

/** @typedef {{room: Room, cast: Record<string, Costume>, fittings: Fittings, scene: Scene}} Picture */

export const TILE = 4;
