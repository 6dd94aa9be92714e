// The bar at the foot of the board, which has what suits the moment: a palette, or what can be done with a selection or
// a floating pattern.

import { fill, h, whenChanged } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { button, select } from "../lib/widgets.js";
import { extentOf } from "./geometry.js";
import { withoutGrid } from "./rules.js";

/** @import { IconName } from "../lib/icons.js" */
/** @import { PasteMode } from "../lib/schemas.js" */
/** @import { Actions } from "./actions.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Floating } from "./floating.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<PasteMode, string>} */
const PASTE_MODES = { or: "Add", copy: "Replace", xor: "Toggle", and: "Intersect" };

/** @type {(label: string, icon: IconName, key: string, onClick: () => unknown) => HTMLElement} */
const iconButton = (label, icon, key, onClick) => button(label, { icon, kind: "bare", key, onClick });
/** @type {(...children: HTMLElement[]) => HTMLElement} */
const group = (...children) => h("div", { class: "group" }, ...children);

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {Actions} actions
 * @param {() => string[]} stateColours
 */
export function editBar(session, editor, actions, stateColours) {
  const element = h("div", { class: "edit-bar", role: "group", "aria-label": "Editing" });
  const words = h("span", { class: "words" });
  const turning = () =>
    group(
      iconButton("Rotate", "rotate", ">", actions.rotate),
      iconButton("Flip left to right", "flipAcross", "X", actions.flipAcross),
      iconButton("Flip top to bottom", "flipDown", "Y", actions.flipDown),
    );
  const placing = () =>
    group(
      button("Place", { icon: "check", kind: "primary", key: "Enter", onClick: actions.place }),
      iconButton("Cancel", "close", "Esc", () => editor.cancel()),
    );

  function pasteModes() {
    const modes = select(PASTE_MODES, editor.mode);
    modes.ariaLabel = "How it meets the board";
    modes.title = modes.ariaLabel;
    modes.addEventListener("change", () => {
      editor.mode = /** @type {PasteMode} */ (modes.value);
    });
    return modes;
  }

  function swatches() {
    const choices = stateColours().map((colour, state) => {
      const title = state ? `State ${state}` : "State 0, which erases";
      const input = h("input", {
        type: "radio",
        name: "pen",
        checked: state === editor.pen,
        "aria-label": title,
        title,
      });
      input.addEventListener("change", () => editor.choosePen(state));
      input.style.background = colour;
      return input;
    });
    return h("div", { class: "palette", role: "radiogroup", "aria-label": "State to draw" }, ...choices);
  }

  const contents = {
    none: () => [],
    palette: () => [words, swatches()],
    selecting: () => [
      words,
      group(
        button("Select all", { key: "A", onClick: () => editor.selectAll() }),
        button("Paste", { icon: "paste", key: "V", onClick: actions.paste }),
      ),
    ],
    selection: () => [
      words,
      group(
        iconButton("Cut", "cut", "Ctrl X", actions.cut),
        iconButton("Copy", "copy", "Ctrl C", actions.copy),
        iconButton("Paste", "paste", "V", actions.paste),
        iconButton("Move", "move", "M", actions.lift),
      ),
      turning(),
      group(
        iconButton("Fill", "fill", "Shift F", actions.fill),
        iconButton("Fill at random", "dice", "Shift R", actions.fillRandomly),
        iconButton("Clear", "trash", "Delete", actions.clear),
      ),
    ],
    moving: () => [words, turning(), placing()],
    pasting: () => [
      words,
      group(button("Open as a new game", { onClick: actions.openFloating })),
      group(pasteModes()),
      turning(),
      placing(),
    ],
  };

  /** @returns {[keyof typeof contents, string]} */
  function describe() {
    const { floating, selection, tool } = editor;
    if (floating?.source) return ["moving", sizeOf(floating.area)];
    if (floating) return ["pasting", describeFloating(floating, session)];
    if (selection) return ["selection", sizeOf(selection)];
    if (tool === "select") return ["selecting", "Drag to select"];
    if (tool === "draw" && session.states > 2) return ["palette", `State ${editor.pen}`];
    return ["none", ""];
  }

  const showContents = whenChanged((/** @type {[keyof typeof contents, string[] | false]} */ [kind]) => {
    element.dataset.kind = kind;
    fill(element, ...contents[kind]());
  });
  const showWords = whenChanged((/** @type {string} */ text) => fill(words, text));
  editor.watch(() => {
    const [kind, text] = describe();
    showContents([kind, kind === "palette" && stateColours()]);
    showWords(text);
  });
  return element;
}

/** @param {{width: bigint, height: bigint}} area */
const sizeOf = ({ width, height }) => `${exact(width)} × ${exact(height)}`;

/**
 * Its name, and why it might be better as a new game.
 * @param {Floating} floating
 * @param {Session} session
 */
function describeFloating({ name, rule, area }, { settings }) {
  const title = name ?? sizeOf(area);
  const grid = extentOf(settings.grid);
  if (withoutGrid(rule) !== withoutGrid(settings.rule)) return `${title} · made for ${withoutGrid(rule)}`;
  if (area.width > grid.width || area.height > grid.height) return `${title} · larger than the board`;
  return title;
}
