// The buttons above the board.

import { fill, h, whenChanged } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, segmented } from "../lib/widgets.js";

/** @import { Actions } from "./actions.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {Actions} actions
 * @param {HTMLElement} zoomButtons
 */
export function toolbar(session, editor, actions, zoomButtons) {
  const play = button("Start", { kind: "primary", onClick: actions.startOrStop });
  play.classList.add("play");
  const showPlay = whenChanged((/** @type {boolean} */ running) => {
    fill(play, icon(running ? "pause" : "play"), h("span", {}, running ? "Stop" : "Start"));
    play.title = `${play.textContent} (Space)`;
  });
  const rewind = button("Rewind", { icon: "rewind", onClick: actions.rewind });
  rewind.title = "Back to the starting pattern (Home)";
  const reset = button("Reset", { icon: "reset", onClick: actions.reset });
  reset.title = "Empty the board";
  const undo = button("Undo", { icon: "undo", kind: "bare", key: "Z", onClick: actions.undo });
  const redo = button("Redo", { icon: "redo", kind: "bare", key: "Shift Z", onClick: actions.redo });
  session.watch(() => {
    showPlay(session.isRunning);
    // Not `disabled`, which would take the focus from a button that has just been pressed.
    undo.ariaDisabled = `${!session.settings.canUndo}`;
    redo.ariaDisabled = `${!session.settings.canRedo}`;
  });

  const tools = segmented(
    "Tool",
    [
      { value: "draw", label: "Draw", icon: "pencil", key: "D" },
      { value: "select", label: "Select", icon: "select", key: "S" },
      { value: "pan", label: "Pan", icon: "move", key: "P" },
    ],
    editor.tool,
    (tool) => editor.chooseTool(tool),
  );
  editor.watch(() => {
    for (const choice of tools.querySelectorAll("input")) choice.checked = choice.value === editor.tool;
  });

  // On a phone, the other button for the library is below the screen.
  const library = button("Patterns", { icon: "library", kind: "bare", onClick: actions.library });
  library.classList.add("phone-library");

  return h(
    "div",
    { class: "toolbar" },
    h(
      "div",
      { class: "transport" },
      play,
      button("Step", { icon: "step", key: ".", onClick: actions.step }),
      rewind,
      button("Randomize", { icon: "dice", key: "R", onClick: actions.randomize }),
      reset,
    ),
    h("div", { class: "tools" }, library, h("div", { class: "history" }, undo, redo), tools, zoomButtons),
  );
}

/**
 * For a link that is only to be watched.
 * @param {Session} session
 * @param {HTMLElement} zoomButtons
 */
export function watchingToolbar(session, zoomButtons) {
  const name = h("h2");
  session.watchActivity(() => fill(name, session.name || "The Game of Life"));
  return h("div", { class: "toolbar" }, name, h("div", { class: "tools" }, zoomButtons));
}
