// The frame, enlarged, and painting on it with a mouse, a finger or the keyboard.

import { h } from "../dom.js";
import { announce } from "../telling.js";
import { CLEAR, line, painted, patchAt, sizeOf } from "./grid.js";
import { picture, showFrame } from "./pictures.js";

/** @import { Point } from "./grid.js" */
/** @import { Studio, Tool } from "./studio.js" */

/** @type {Record<string, Point>} */
export const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowRight: { x: 1, y: 0 },
};
const RIGHT_BUTTON = 2;

/** @param {Studio} studio */
export function easel(studio) {
  const [ghost, canvas] = [picture(), picture()];
  ghost.classList.add("pet-ghost");
  const board = h(
    "div",
    {
      class: "pet-easel",
      tabindex: 0,
      role: "application",
      "aria-label": "Frame",
      "aria-describedby": "pet-keys",
      onpointerdown: press,
      onpointermove: drag,
      onlostpointercapture: (event) => event.pointerId === stroke?.pointer && (stroke = null),
      oncontextmenu: (event) => event.preventDefault(),
      onkeydown: type,
    },
    ghost,
    canvas,
    h("span", { class: "pet-cursor" }),
  );
  let cursor = { x: 0, y: 0 };
  /** @type {{pointer: number, tool: Tool, last: Point} | null} */
  let stroke = null;

  /** @param {PointerEvent} event */
  function press(event) {
    if (stroke) return;
    const tool = event.button === RIGHT_BUTTON ? "eraser" : event.altKey ? "picker" : studio.choices.tool;
    moveTo(pointOf(event));
    stroke = { pointer: event.pointerId, tool, last: cursor };
    board.setPointerCapture(event.pointerId);
    use(tool, cursor, cursor, stroke);
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    const point = pointOf(event);
    moveTo(point);
    if (stroke?.pointer !== event.pointerId || !["pencil", "eraser"].includes(stroke.tool)) return;
    use(stroke.tool, stroke.last, point, stroke);
    stroke.last = point;
  }

  /** @param {KeyboardEvent} event */
  function type(event) {
    const [from, step] = [cursor, ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) moveTo({ x: from.x + step.x, y: from.y + step.y });
    if (event.key === "Delete" || event.key === "Backspace") use("eraser", from, cursor);
    else if (step ? event.shiftKey : event.key === " " || event.key === "Enter")
      use(studio.choices.tool, from, cursor);
    else if (!step) return;
    event.preventDefault();
    const colour = studio.work.drawing.palette[studio.frame[cursor.y][cursor.x]] ?? "clear";
    announce(`Column ${cursor.x + 1}, row ${cursor.y + 1}: ${colour}`);
  }

  /**
   * @param {Tool} tool
   * @param {Point} from
   * @param {Point} to
   * @param {unknown} [gesture]
   */
  function use(tool, from, to, gesture) {
    const { frame, choices } = studio;
    if (tool === "picker") {
      const letter = frame[to.y][to.x];
      return studio.choose(letter === CLEAR ? { tool: "eraser" } : { tool: "pencil", letter });
    }
    const points = tool === "fill" ? [to] : line(from, to);
    if (choices.mirror) points.push(...points.map(({ x, y }) => ({ x: frame[0].length - 1 - x, y })));
    const covered = tool === "fill" ? points.flatMap((point) => patchAt(frame, point)) : points;
    studio.setFrame(painted(frame, covered, tool === "eraser" ? CLEAR : studio.letter), gesture);
  }

  /** @param {PointerEvent} event */
  function pointOf(event) {
    const box = canvas.getBoundingClientRect();
    return {
      x: Math.floor(((event.clientX - box.left) / box.width) * canvas.width),
      y: Math.floor(((event.clientY - box.top) / box.height) * canvas.height),
    };
  }

  /** @param {Point} point */
  function moveTo({ x, y }) {
    cursor = {
      x: Math.max(0, Math.min(x, canvas.width - 1)),
      y: Math.max(0, Math.min(y, canvas.height - 1)),
    };
    board.style.setProperty("--x", `${cursor.x}`);
    board.style.setProperty("--y", `${cursor.y}`);
  }

  studio.follow(() => {
    const { frame, loop, at, choices } = studio;
    showFrame(canvas, frame, studio);
    showFrame(ghost, /** @type {string[]} */ (loop.at(at - 1)), studio);
    ghost.hidden = !choices.onion || loop.length < 2;
    board.classList.toggle("is-mirrored", choices.mirror);
    for (const [name, value] of Object.entries(sizeOf(frame)))
      board.style.setProperty(`--${name}`, `${value}`);
    moveTo(cursor);
  });
  return board;
}
