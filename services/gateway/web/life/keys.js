// Life's keys, and the list of them. Most are the same as Golly's.

import { h } from "../lib/dom.js";

/** @import { Binding } from "../lib/keys.js" */
/** @import { Actions } from "./actions.js" */
/** @import { Board } from "./board.js" */
/** @import { Editor } from "./editor.js" */

/** @type {Record<string, [string, string][]>} */
const HELP = {
  Running: [
    ["Space", "Start or stop"],
    [". ,", "A step on, or back"],
    ["{ }", "Halve or double the step"],
    ["Home", "Rewind"],
    ["R", "Randomize"],
  ],
  Looking: [
    ["← ↑ ↓ →", "Pan (or Shift and drag)"],
    ["+ − ] [", "Zoom in or out"],
    ["F T", "Fit, or follow"],
  ],
  Building: [
    ["D S P", "Draw, select or pan"],
    ["Shift →", "Pick a cell"],
    ["Enter", "Toggle it, or begin or end a selection"],
    ["A K", "Select all, or nothing"],
    ["Ctrl X C V", "Cut, copy or paste"],
    ["L M", "Library, or move the selection"],
    ["→ Enter", "Move a floating pattern, and place it"],
    ["> < X Y", "Rotate or flip"],
    ["Shift F R", "Fill, or fill at random"],
    ["Delete", "Clear the selection"],
    ["Z", "Undo, or with Shift, redo"],
  ],
};

export function keysHelp() {
  const sections = Object.entries(HELP).flatMap(([title, uses]) => {
    const entries = uses.flatMap(([keys, use]) => [
      h("dt", {}, ...keys.split(" ").map((key) => h("kbd", {}, key))),
      h("dd", {}, use),
    ]);
    return [h("h2", {}, title), h("dl", {}, ...entries)];
  });
  return h("details", { class: "panel keys" }, h("summary", {}, "Keys"), ...sections);
}

/**
 * @param {Board} board
 * @returns {Binding[]}
 */
export const viewingKeys = (board) => [
  { keys: ["+", "=", "]"], action: board.zoomIn },
  { keys: ["-", "["], action: board.zoomOut },
  { keys: ["F"], action: board.fit },
  { keys: ["T"], action: board.toggleFollowing },
];

/**
 * @param {Editor} editor
 * @param {Actions} actions
 * @param {{halveStep: () => void, doubleStep: () => void}} pace
 * @returns {Binding[]}
 */
export function controlKeys(editor, actions, pace) {
  const hasSelection = () => !!editor.selection && !editor.floating;
  const hasEither = () => !!editor.selection || !!editor.floating;
  // Words that are marked on the page are copied as usual.
  const canCopy = () => hasSelection() && !getSelection()?.toString();
  return [
    { keys: ["Space"], action: actions.startOrStop },
    { keys: ["."], action: actions.step },
    { keys: [","], action: actions.stepBack },
    { keys: ["{"], action: pace.halveStep },
    { keys: ["}"], action: pace.doubleStep },
    { keys: ["Home"], action: actions.rewind },
    { keys: ["R"], action: actions.randomize },
    { keys: ["Z", "Ctrl+Z"], action: actions.undo },
    { keys: ["Shift+Z", "Ctrl+Shift+Z", "Ctrl+Y"], action: actions.redo },
    { keys: ["D", "F2"], action: () => editor.chooseTool("draw") },
    { keys: ["S", "F4"], action: () => editor.chooseTool("select") },
    { keys: ["P"], action: () => editor.chooseTool("pan") },
    { keys: ["L"], action: actions.library },
    { keys: ["A", "Ctrl+A"], action: () => editor.selectAll() },
    { keys: ["K", "Escape"], action: () => editor.cancel(), when: hasEither },
    { keys: ["V"], action: actions.paste },
    { keys: ["Ctrl+C"], action: actions.copy, when: canCopy },
    { keys: ["Ctrl+X"], action: actions.cut, when: canCopy },
    { keys: ["M"], action: actions.lift, when: hasSelection },
    { keys: [">"], action: actions.rotate, when: hasEither },
    { keys: ["<"], action: actions.rotateBack, when: hasEither },
    { keys: ["X"], action: actions.flipAcross, when: hasEither },
    { keys: ["Y"], action: actions.flipDown, when: hasEither },
    { keys: ["Shift+F"], action: actions.fill, when: hasSelection },
    { keys: ["Shift+R"], action: actions.fillRandomly, when: hasSelection },
    { keys: ["Delete", "Backspace"], action: actions.clear, when: hasSelection },
  ];
}
