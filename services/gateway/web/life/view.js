// The Game of Life: the board, and the controls around it.

import { h } from "../lib/dom.js";
import { acceptFiles, textFile } from "../lib/files.js";
import { exact } from "../lib/format.js";
import { chainLink, reasonNotice } from "../lib/game.js";
import { bindKeys } from "../lib/keys.js";
import { debounced } from "../lib/pacing.js";
import { button, errorLine, linkButton, warningList } from "../lib/widgets.js";
import { confirmPast, lifeActions } from "./actions.js";
import { addressOf, readLink } from "./address.js";
import { lifeBoard } from "./board.js";
import { boardPanel } from "./board-panel.js";
import { editBar } from "./edit-bar.js";
import { Editor } from "./editor.js";
import { identifier } from "./identity.js";
import { controlKeys, keysHelp, viewingKeys } from "./keys.js";
import { invitation } from "./library.js";
import { patternPanel } from "./pattern-panel.js";
import { showReport } from "./report.js";
import { runPanel } from "./run-panel.js";
import { Session } from "./session.js";
import { sharePanel } from "./share.js";
import { caption, counters } from "./status.js";
import { timeline } from "./timeline.js";
import { toolbar, watchingToolbar } from "./toolbar.js";

/** @import { Route } from "../lib/types.js" */
/** @import { Link } from "./address.js" */

/** Browsers limit how often a page may change its address. */
const ADDRESS_QUIET_MS = 400;

/** @param {Route} route */
export function showLife(route) {
  const link = readLink(route.query);
  if (!route.id && link.pattern) return openCarriedPattern(link.pattern, route);
  const parts = boardParts(route, link);
  return route.id && link.isWatching ? watchingView(parts) : workbench(parts, route);
}

/**
 * @param {string} pattern
 * @param {Route} route
 */
function openCarriedPattern(pattern, route) {
  const open = async () => {
    const { gameId } = await new Session(route).createFrom(textFile(pattern), { start: false });
    // In place of the link, so that neither Back nor a reload makes another game.
    if (!route.signal.aborted) location.replace(addressOf(gameId, {}));
  };
  open().catch(route.fail);
  return h("div", { class: "blank" }, h("p", { role: "status" }, "Opening the pattern…"));
}

/**
 * The parts that the workbench and the watching view share.
 * @param {Route} route
 * @param {Link} link
 */
function boardParts(route, link) {
  const { signal } = route;
  const session = new Session(route, link.generation);
  const editor = new Editor(session, () => confirmPast(session, signal));
  const errors = errorLine();
  const figures = counters(session);
  const notice = reasonNotice();
  const warnings = warningList();

  // The address holds what the person has chosen to look at, so that a reload keeps it.
  const writeAddress = () => {
    const view = board.camera.fitted ? undefined : board.camera.visibleArea;
    const address = addressOf(session.id, { generation: session.past, view, isWatching: link.isWatching });
    if (session.summary) route.setAddress(address);
  };
  const updateAddress = debounced(writeAddress, ADDRESS_QUIET_MS, signal);
  const owner = { errors, firstView: link.view, onMove: updateAddress, onFrame: figures.onFrame };
  const board = lifeBoard(session, editor, owner, signal);
  session.watch((before) => {
    // A running game's summaries come so often that they would keep putting off the update.
    if (before === session.summary || !session.isRunning) updateAddress();
    if (session.summary) notice.update(session.summary);
    warnings.show(session.settings.warnings ?? []);
    if (route.id && session.summary && !before) checkLinkedGeneration(session, link, errors.show);
  });
  bindKeys(viewingKeys(board), signal);

  const viewer = h("div", { class: "viewer" }, board.canvas, board.readout);
  const stageWith = (/** @type {HTMLElement} */ buttons) =>
    h(
      "section",
      { class: "stage card" },
      h("h1", { class: "unseen" }, "The Game of Life"),
      buttons,
      errors.element,
      notice.element,
      warnings.element,
      viewer,
      h("footer", {}, figures.element, timeline(session, signal)),
    );
  return { session, editor, board, errors, viewer, stageWith };
}

/**
 * A link can outlast its generation, since the game may have been rewound or reset.
 * @param {Session} session
 * @param {Link} link
 * @param {(error: Error) => void} onError
 */
function checkLinkedGeneration(session, { generation }, onError) {
  if (generation === undefined || generation === session.generation) return;
  onError(new Error(`the game has no generation ${exact(generation)}, so this is ${exact(session.generation)}`));
}

/** @param {ReturnType<typeof boardParts>} parts */
function watchingView({ session, editor, board, viewer, stageWith }) {
  editor.chooseTool("pan");
  viewer.append(caption(session));
  return h("div", { class: "workbench life watching" }, stageWith(watchingToolbar(session, board.zoomButtons)));
}

/**
 * @param {ReturnType<typeof boardParts>} parts
 * @param {Route} route
 */
function workbench({ session, editor, board, errors, viewer, stageWith }, { id, signal }) {
  const chain = chainLink();
  const pace = runPanel(session, signal);
  const { element: boardSettings, density, useRuleFile } = boardPanel(session, signal);
  let isUntouched = !id;
  const actions = lifeActions(
    session,
    editor,
    board,
    { errors, density, useRuleFile, isUntouched: () => isUntouched },
    signal,
  );
  const invite = id ? undefined : invitation(session, { errors, startRandom: actions.startRandom }, signal);
  const showInvitation = () => {
    const { result, settings } = session;
    if (editor.hasDrawn || result.population !== "0" || result.generation !== "0") isUntouched = false;
    // A rule with colours of its own may have a background on which the words cannot be read.
    if (invite) invite.hidden = !isUntouched || !!editor.floating || editor.tool === "select" || !!settings.colors;
  };
  session.watch(showInvitation);
  editor.watch(showInvitation);
  editor.watch(() => session.suggestUnbounded(!!editor.floating));
  const identify = identifier(session);

  /** @type {HTMLDialogElement | undefined} */
  let dialog;
  const report = () => {
    dialog?.close();
    dialog = showReport(session.result, { ...actions, identify }, signal);
  };
  session.watch((before) => {
    const { summary } = session;
    if (!summary) return;
    const { result } = summary;
    chain.update(summary);
    const hasJustEnded = before && (before.status !== "finished" || before.result.generation !== result.generation);
    if (summary.status === "finished" && hasJustEnded) report();
    else if (summary.status !== "finished") dialog?.close();
  });

  if (invite) viewer.append(invite);
  viewer.append(caption(session, { ...actions, report }));
  viewer.append(editBar(session, editor, actions, () => board.colours().states));
  acceptFiles(viewer, actions.receive, signal);
  bindKeys(controlKeys(editor, actions, pace), signal);

  const aside = h(
    "aside",
    { class: "card", "aria-label": "Settings" },
    h(
      "div",
      { class: "panel row even" },
      button("Library", { icon: "library", key: "L", onClick: actions.library }),
      button("Open", { icon: "upload", onClick: actions.openImport }),
      linkButton("New", "#/life", "plus"),
    ),
    h(
      "div",
      { class: "settings" },
      patternPanel(session, { identify, onSpaceship: board.suggestFollowing }, signal),
      pace.element,
      boardSettings,
      keysHelp(),
    ),
    sharePanel(session, editor, board.camera, signal),
    chain.element,
  );
  return h("div", { class: "workbench life" }, stageWith(toolbar(session, editor, actions, board.zoomButtons)), aside);
}
