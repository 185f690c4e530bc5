// The page's pixel icons.

const SVG = "http://www.w3.org/2000/svg";

/** @type {Record<string, string>} */
const ICONS = {
  office: "....#.... ...###... ..#####.. .#######. ######### .#######. .#..####. .#..#..#. .####..#.",
  team: ".##...##. ####.#### ####.#### .##...##. ......... .##...##. ####.#### ####.#### ####.####",
  board: "######### #.......# #.##.##.# #.##.##.# #.......# #.##....# #.##....# #.......# #########",
  chat: ".#######. ######### ######### ##.#.#.## ######### ######### .#######. .###..... .#.......",
  pets: "..##.##.. ..##.##.. ......... ##.....## ##.###.## ..#####.. .#######. .#######. ..##.##..",
  nap: [
    "................####",
    "..................#.",
    ".................#..",
    "#.......#..###..####",
    "##.....##...#.......",
    "#########..###......",
    "#########...........",
    "#########.######....",
    "#..###..#.########..",
    "#########.#########.",
    "####.####.#########.",
    ".#######.########.##",
    "........#.........##",
    ".######...#########.",
  ].join(" "),
  plus: "..##.. ..##.. ###### ###### ..##.. ..##..",
  close: "##...## ###.### .#####. ..###.. .#####. ###.### ##...##",
  back: "...##.. ..##... .##.... ####### .##.... ..##... ...##..",
  down: "####### .#####. ..###.. ...#...",
  grip: "#.# ... #.# ... #.#",
};

/**
 * @param {string[]} rows
 * @param {string} mark
 * @returns {string} An SVG path that covers the cells with this mark.
 */
export function pathOf(rows, mark) {
  return rows
    .flatMap((row, y) => [...row].map((cell, x) => (cell === mark ? `M${x} ${y}h1v1h-1z` : "")))
    .join("");
}

/** @param {string} name */
export function icon(name) {
  return pixelIcon(ICONS[name].split(" "));
}

/** @param {string[]} rows With `#` for each pixel. */
export function pixelIcon(rows) {
  const [width, height] = [rows[0].length, rows.length];
  const svg = document.createElementNS(SVG, "svg");
  const attributes = {
    viewBox: `0 0 ${width} ${height}`,
    width: 2 * width,
    height: 2 * height,
    class: "icon",
  };
  for (const [key, value] of Object.entries(attributes)) svg.setAttribute(key, `${value}`);
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", pathOf(rows, "#"));
  return svg;
}
