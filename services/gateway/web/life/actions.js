// What can be done to a game of Life, by a button or by a key. Each action shows its own errors.

import { pastedText } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { textFile } from "../lib/files.js";
import { exact } from "../lib/format.js";
import { button, openDialog, row } from "../lib/widgets.js";
import { lastCopied } from "./editor.js";
import { overlap } from "./geometry.js";
import { showImport } from "./import.js";
import { showLibrary } from "./library.js";
import { patternOpener } from "./opener.js";
import { ruleIn } from "./rules.js";

/** @import { LifeResult, Orientation } from "../lib/schemas.js" */
/** @import { errorLine } from "../lib/widgets.js" */
/** @import { Board } from "./board.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */

/** @typedef {ReturnType<typeof lifeActions>} Actions */

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {Board} board
 * @param {object} view
 * @param {ReturnType<typeof errorLine>} view.errors
 * @param {() => number} view.density
 * @param {() => boolean} view.isUntouched
 * @param {(text: string) => Promise<void>} view.useRuleFile
 * @param {AbortSignal} signal
 */
export function lifeActions(session, editor, board, { errors, density, isUntouched, useRuleFile }, signal) {
  /** @type {(action: () => Promise<unknown>) => () => Promise<void>} */
  const attempt = (action) => () => errors.attempt(action);
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {(action: () => Promise<unknown>) => () => void} Runs after all earlier actions and edits. */
  const queued = (action) => () => {
    queue = queue.then(() => editor.settled()).then(attempt(action));
  };

  /** @type {Map<string, boolean>} Whether each board was endless when it was left. The server's undo omits that. */
  const endlessByBoard = new Map();
  function rememberEndless() {
    endlessByBoard.set(boardKey(session.result), !!session.settings.endless);
  }

  async function randomize() {
    session.lookAt();
    rememberEndless();
    await session.command("randomize", () => ({ density: density() }));
    await session.suggestEndless(false);
    board.fitWithRoom();
  }

  async function startRandom() {
    const isFirst = isUntouched() && !session.name;
    await randomize();
    if (isFirst) await session.rename("Random soup");
    await session.command("start");
  }

  async function startOrStop() {
    if (session.isRunning) return session.command("stop");
    if (isUntouched()) return startRandom();
    if (session.past !== undefined) await session.continueFromPast();
    return session.command("start");
  }

  async function keepRunning() {
    const kind = session.result.ending?.kind;
    if (kind !== "limit") await session.change({ endless: true });
    if (kind === "spaceship") board.suggestFollowing();
    await session.command("start");
  }

  async function step() {
    if (session.past === undefined) await session.command("step");
    else session.lookAt(session.past + session.stepSize);
  }

  async function reset() {
    if (!session.id) return;
    // A running game may be ahead of the page, and the board to remember is the one that Undo will bring back.
    if (session.isRunning && session.settings.endless) await session.command("stop");
    rememberEndless();
    await session.command("reset");
    await session.suggestEndless(false);
  }

  /** @param {"undo" | "redo" | "rewind"} command */
  async function travel(command) {
    if (editor.floating) editor.cancel();
    session.lookAt();
    await session.command(command);
    // The selected cells may be elsewhere now.
    editor.select(undefined);
    board.findCells();
  }

  /** @param {"undo" | "redo"} command */
  async function undoOrRedo(command) {
    rememberEndless();
    await travel(command);
    const wasEndless = endlessByBoard.get(boardKey(session.result));
    if (wasEndless !== undefined) await session.suggestEndless(wasEndless);
  }

  async function undo() {
    if (editor.floating) editor.cancel();
    else if (session.settings.canUndo) await undoOrRedo("undo");
  }

  /** @param {string} text */
  async function float(text) {
    const { camera, canvas } = board;
    await editor.float(text, editor.cursor ?? camera.positionAt(camera.width / 2, camera.height / 2));
    const area = editor.floating?.area;
    const view = camera.visibleArea;
    if (area && (area.width > view.width || area.height > view.height || !overlap(area, view))) board.fitTo(area);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    canvas.focus({ preventScroll: true });
    // On a phone, the buttons for the library and for opening are below the board.
    scrollTo(0, 0);
  }

  const opener = patternOpener(session);

  /**
   * A pattern file becomes a new game, and pasted text floats over the board. A rule file is for the pattern that comes
   * with it or waits for it, and otherwise changes the rule.
   * @param {Blob[]} contents
   */
  async function receive(...contents) {
    const rules = await Promise.all(contents.map(ruleIn));
    const [rule, ...otherRules] = rules.filter(Boolean);
    const [pattern, ...otherPatterns] = contents.filter((_, index) => !rules[index]);
    if (otherRules.length || otherPatterns.length)
      throw new Error("open one pattern at a time, with one rule file at most");

    const waitingPattern = rule && opener.patternWaitingFor(rule);
    if (pattern instanceof File) await opener.open(pattern, rule);
    else if (pattern) await float(await pattern.text());
    else if (waitingPattern) await opener.open(waitingPattern, rule);
    else if (rule) await useRuleFile(rule);
  }

  const openImport = () => showImport(opener, receive, signal);

  async function paste() {
    const text = lastCopied() ?? (await pastedText());
    if (text) await receive(textFile(text));
    else openImport();
  }

  async function lift() {
    await editor.lift();
    board.canvas.focus({ preventScroll: true });
  }

  async function openFloating() {
    if (editor.floating) await session.open(textFile(editor.floating.text), { start: false });
  }

  const turn = (/** @type {Orientation} */ orientation) => attempt(() => editor.turn(orientation));
  return {
    startOrStop: queued(startOrStop),
    startRandom: queued(startRandom),
    keepRunning: queued(keepRunning),
    step: queued(step),
    stepBack: queued(async () => session.lookAt(session.generation - session.stepSize)),
    continueFromPast: queued(() => session.continueFromPast()),
    randomize: queued(randomize),
    reset: queued(reset),
    rewind: queued(async () => session.id && travel("rewind")),
    undo: queued(undo),
    redo: queued(async () => session.settings.canRedo && undoOrRedo("redo")),

    library: () => showLibrary(session, float, signal),
    openImport,
    receive: (/** @type {Blob[]} */ ...contents) => errors.attempt(() => receive(...contents), board.canvas),
    paste: attempt(paste),
    place: attempt(() => editor.place()),
    openFloating: attempt(openFloating),
    copy: attempt(() => editor.copy()),
    cut: attempt(() => editor.cut()),
    lift: attempt(lift),
    rotate: turn("rotate90"),
    rotateBack: turn("rotate270"),
    flipAcross: turn("flipX"),
    flipDown: turn("flipY"),
    fill: attempt(() => editor.fill({ state: editor.pen })),
    fillRandomly: attempt(() => editor.fill({ density: density() })),
    clear: attempt(() => editor.fill({ state: 0 })),
  };
}

/**
 * Enough to tell a game's boards apart.
 * @param {LifeResult} result
 */
const boardKey = ({ generation, population, bounds }) => JSON.stringify([generation, population, bounds]);

/**
 * Asks whether an edit should go on from the earlier generation that is on show.
 * @param {Session} session
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export function confirmPast(session, signal) {
  const agree = button("Go on from here", { kind: "primary", onClick: () => dialog.close("yes") });
  agree.autofocus = true;
  const later = `The game has reached generation ${exact(session.result.generation)}.`;
  const dialog = openDialog(
    { title: `Go on from generation ${exact(session.generation)}?`, name: "confirm", signal },
    h(
      "p",
      { class: "muted" },
      `${later} To edit this board, it goes back to here. Undo once to remove the edit, and again to return.`,
    ),
    row(button("Keep looking", { onClick: () => dialog.close() }), agree),
  );
  // A click outside must not close it, since the click that opened it would count as one.
  dialog.setAttribute("closedby", "closerequest");
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
