// The poses, and the frames of the chosen one.

import { h, setText, showList } from "../dom.js";
import { control, group } from "./controls.js";
import { playedFor, POSES } from "./drawing.js";
import { CLEAR } from "./grid.js";
import { picture, showFrame } from "./pictures.js";

/** @import { Frame } from "./grid.js" */
/** @import { Studio } from "./studio.js" */

/** @param {Studio} studio */
export function poses(studio) {
  const remark = h("p", { class: "pet-remark" });
  const buttons = Object.entries(POSES).map(([pose, when]) => {
    const isOn = () => studio.work.pose === pose;
    const made = control(studio, { label: pose, act: () => studio.turnTo({ pose, at: 0 }), isOn });
    studio.follow(() => {
      const played = playedFor(studio.poses, pose);
      made.classList.toggle("is-undrawn", played !== pose);
      const said =
        played === pose ? `Plays while the agent ${when}.` : `Until you paint it, ${played} plays.`;
      if (isOn()) setText(remark, said);
    });
    return made;
  });
  return [h("div", { class: "pet-group pet-poses", role: "group", "aria-label": "Poses" }, buttons), remark];
}

/** @param {Studio} studio */
export function frames(studio) {
  const strip = h("div", { class: "pet-frames", role: "group", "aria-label": "Frames" });

  /** @param {number} at */
  function thumbnail(at) {
    const attributes = {
      type: "button",
      class: "button",
      "aria-label": `Frame ${at + 1}`,
      "aria-pressed": `${at === studio.at}`,
      onclick: () => studio.turnTo({ at }),
    };
    return h("button", attributes, picture());
  }

  /** @param {Frame} frame */
  function insert(frame) {
    studio.setLoop(studio.loop.toSpliced(studio.at + 1, 0, frame), studio.at + 1);
  }

  /** @param {number} step */
  function move(step) {
    const { loop, at, frame } = studio;
    studio.setLoop(loop.with(at, loop[at + step]).with(at + step, frame), at + step);
  }

  function remove() {
    const { [studio.work.pose]: loop, ...others } = studio.poses;
    if (loop.length > 1) studio.setLoop(loop.toSpliced(studio.at, 1));
    else studio.setPoses(others);
  }

  studio.follow(() => {
    const { loop } = studio;
    showList(strip, [...loop.keys()], String, thumbnail);
    for (const [at, canvas] of strip.querySelectorAll("canvas").entries())
      showFrame(canvas, loop[at], studio);
    strip.children[studio.at - 1]?.setAttribute("aria-keyshortcuts", "[");
    strip.children[studio.at + 1]?.setAttribute("aria-keyshortcuts", "]");
  });

  const blank = () => studio.frame.map((row) => CLEAR.repeat(row.length));
  const canRemove = () => studio.poses[studio.work.pose]?.length > (studio.work.pose === "standing" ? 1 : 0);
  const buttons = group(studio, "Change the frames", [
    { label: "Add an empty frame", icon: "add", key: "N", act: () => insert(blank()) },
    { label: "Copy the frame", icon: "copy", key: "D", act: () => insert(studio.frame) },
    { label: "Move the frame earlier", icon: "left", act: () => move(-1), can: () => studio.at > 0 },
    {
      label: "Move the frame later",
      icon: "right",
      act: () => move(1),
      can: () => studio.loop[studio.at + 1],
    },
    { label: "Delete the frame", icon: "bin", act: remove, can: canRemove },
  ]);
  return [strip, buttons];
}
