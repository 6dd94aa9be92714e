// The Game of Life: the board, the controls around it, and their keys.

import { fill, h, whenChanged } from "../lib/dom.js";
import { acceptFiles } from "../lib/files.js";
import { chainLink, reasonNotice } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { button, errorLine, linkButton } from "../lib/widgets.js";
import { lifeBoard } from "./board.js";
import { showReport } from "./ending.js";
import { boardPanel, downloadPanel, runPanel } from "./panels.js";
import { invitation, showImport, showLibrary } from "./patterns.js";
import { Session } from "./session.js";
import { caption, counters } from "./status.js";
import { timeline } from "./timeline.js";

/** @import { Route } from "../lib/types.js" */

/** @param {Route} route */
export function showLife(route) {
  const { signal } = route;
  const session = new Session(route);
  const errors = errorLine();
  const notice = reasonNotice();
  const chain = chainLink();
  const figures = counters(session);
  const settings = boardPanel(session);
  const invite = route.id ? undefined : invitation(session, { errors, startRandom: () => startRandom() }, signal);
  const board = lifeBoard(session, { errors, onDraw: () => invite?.remove(), onFrame: figures.onFrame }, signal);

  /** @type {(action: () => Promise<unknown>) => () => void} */
  const attempt = (action) => () => errors.attempt(action);
  const fillRandomly = async () => {
    session.lookAt();
    await session.command("randomize", () => ({ density: settings.density() }));
    board.fit();
  };
  const randomize = attempt(fillRandomly);
  const startRandom = attempt(() => fillRandomly().then(() => session.command("start")));
  const branch = (/** @type {{start: boolean}} */ options) => errors.attempt(() => session.branch(options), stage);
  const startOrStop = attempt(async () => {
    if (session.isRunning) await session.command("stop");
    else if (invite?.isConnected) startRandom();
    else if (session.past !== undefined) await branch({ start: true });
    else await session.command("start");
  });
  const step = attempt(async () =>
    session.past === undefined ? session.command("step") : session.lookAt(session.past + 1n),
  );
  const stepBack = () => session.lookAt(session.generation - 1n);
  const reset = attempt(async () => {
    if (session.id) await session.command("reset");
  });
  /** @type {HTMLDialogElement | undefined} */
  let dialog;
  const report = () => {
    dialog?.close();
    dialog = session.summary && showReport(session.summary, startRandom, signal);
  };

  const play = button("Start", { kind: "primary", onClick: startOrStop });
  play.classList.add("play");
  const showPlay = whenChanged((/** @type {boolean} */ running) => {
    fill(play, icon(running ? "pause" : "play"), h("span", {}, running ? "Stop" : "Start"));
    play.title = `${play.textContent} (Space)`;
  });
  const newGameLink = linkButton("New", "#/life", "plus");
  const viewer = h(
    "div",
    { class: "viewer" },
    board.canvas,
    board.readout,
    invite,
    caption(session, { report, branch: () => branch({ start: false }) }),
  );
  const stage = h(
    "section",
    { class: "stage card" },
    h("h1", { class: "unseen" }, "The Game of Life"),
    h(
      "div",
      { class: "toolbar" },
      h(
        "div",
        { class: "transport" },
        play,
        button("Step", { icon: "step", key: ".", onClick: step }),
        button("Randomize", { icon: "dice", key: "R", onClick: randomize }),
        button("Reset", { icon: "reset", onClick: reset }),
      ),
      board.tools,
    ),
    errors.element,
    notice.element,
    viewer,
    h("footer", {}, figures.element, timeline(session)),
  );

  session.watch((before) => {
    const { summary } = session;
    showPlay(session.isRunning);
    if (!summary) return;
    if (summary.result.population !== "0" || summary.result.generation !== "0") invite?.remove();
    notice.update(summary);
    chain.update(summary);
    const hasJustEnded =
      before && (before.status !== "finished" || before.result.generation !== summary.result.generation);
    if (summary.status === "finished" && hasJustEnded) report();
    else if (summary.status !== "finished") dialog?.close();
  });
  acceptFiles(viewer, (content) => errors.attempt(() => session.open(content, { start: false }), stage), signal);
  bindKeys({ " ": startOrStop, ".": step, ",": stepBack, r: randomize }, signal);

  const patterns = h(
    "div",
    { class: "panel row even" },
    button("Library", { icon: "library", onClick: () => showLibrary(session, signal) }),
    button("Open", { icon: "upload", onClick: () => showImport(session, signal) }),
    newGameLink,
  );
  const aside = h(
    "aside",
    { class: "card", "aria-label": "Settings" },
    patterns,
    runPanel(session, signal),
    settings.element,
    downloadPanel(session),
    keysHelp(),
    chain.element,
  );
  return h("div", { class: "workbench life" }, stage, aside);
}

function keysHelp() {
  const uses = {
    Space: "Start or stop",
    ". ,": "A generation on, or back",
    R: "Randomize",
    "← ↑ ↓ →": "Pan (or Shift and drag)",
    "+ − F": "Zoom in, out, and fit",
    "Shift →": "Pick a cell",
    Enter: "Toggle it",
  };
  const entries = Object.entries(uses).flatMap(([keys, use]) => [
    h("dt", {}, ...keys.split(" ").map((key) => h("kbd", {}, key))),
    h("dd", {}, use),
  ]);
  return h("details", { class: "panel keys" }, h("summary", {}, "Keys on the board"), h("dl", {}, ...entries));
}

/**
 * Keys that work while the board, or nothing, has the focus.
 * @param {Record<string, (() => void) | undefined>} actions
 * @param {AbortSignal} signal
 */
function bindKeys(actions, signal) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const action = actions[event.key];
    const isFree = event.target instanceof Element && event.target.matches("body, main, canvas");
    if (!action || !isFree || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  document.addEventListener("keydown", press, { signal });
}
