// The board: it fetches the part that is in view, draws it, and keeps the camera on the cells.

import { json } from "../lib/api.js";
import { Camera } from "../lib/camera.js";
import { h, whenChanged } from "../lib/dom.js";
import { brief, exact } from "../lib/format.js";
import { coalescedTask, perFrame } from "../lib/pacing.js";
import { clearedContext, surface } from "../lib/surface.js";
import { palette } from "../lib/theme.js";
import { button } from "../lib/widgets.js";
import { boardColours, THEME_COLOURS } from "./colours.js";
import { Frame } from "./frame.js";
import {
  areaOf,
  areaToFit,
  boundsOf,
  contains,
  extentOf,
  overlap,
  viewportFor,
  widenedView,
  withMargin,
} from "./geometry.js";
import { gestures } from "./gestures.js";
import { paintBoard } from "./paint.js";
import { paintEdits } from "./paint-edits.js";
import { PendingCells } from "./pending-cells.js";
import { track } from "./tracking.js";

/** @import { Area, Position } from "../lib/camera.js" */
/** @import { errorLine } from "../lib/widgets.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */

/** @typedef {ReturnType<typeof lifeBoard>} Board */

const SCALES = { min: 2 ** -120, max: 64 };
const FRAME_EVERY_MS = 16;
/** The smallest side of the view, in cells: for a new pattern, which needs room to grow, and after Fit. */
const OPENING_SIDE = 64n;
const FITTED_SIDE = 24n;
const LABEL =
  "Board. Arrow keys pan, plus and minus zoom, and F fits. Shift with the arrow keys picks a cell, and Enter toggles it.";

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {object} owner
 * @param {ReturnType<typeof errorLine>} owner.errors
 * @param {Area} [owner.firstView] From a link.
 * @param {() => void} owner.onMove
 * @param {(frame: Frame) => void} owner.onFrame
 * @param {AbortSignal} signal
 */
export function lifeBoard(session, editor, { errors, firstView, onMove, onFrame }, signal) {
  /** @type {Frame | undefined} */
  let frame;
  /** The query that `frame` answers. */
  let frameKey = "";
  /** Of the last event, which arrives before the summary that includes it. */
  let latestSequence = 0;
  let linkedView = firstView;
  let isFollowing = false;
  /**
   * True while the followed cells leave the view in a single step. Then the camera is aimed before each frame is
   * fetched, the frame is of the generation that it was aimed at, and nothing is drawn until it arrives.
   */
  let isChasing = false;
  const extent = () => extentOf(session.settings.grid);

  function draw() {
    if (session.isLoading) return;
    pendingCells.forgetRecorded(frame?.sequence ?? -1);
    const { cursor, selection, floating, tool } = editor;
    const isPointing = input.canDraw() || tool === "select" || !!floating;
    const shown = cursor && isPointing && contains(extent(), cursor) ? cursor : undefined;
    const isOverSelection = tool === "select" && !!shown && !!selection && contains(selection, shown);
    const wraps = !["plane", "unbounded"].includes(session.settings.grid.kind);
    const context = clearedContext(canvas, camera);
    paintBoard(context, camera, colours, { extent: extent(), wraps, frame, marks: pendingCells.marks.values() });
    paintEdits(context, camera, colours, { selection, floating, cursor: shown });
    canvas.classList.toggle("drawing", isPointing);
    canvas.classList.toggle("moving", !!floating || isOverSelection);
    canvas.dataset.scale = `${camera.scale}`;
    const scale = describeScale(camera.scale);
    readout.textContent = shown ? `${exact(shown.x)}, ${exact(shown.y)} · ${scale}` : scale;
  }
  const redraw = perFrame(() => {
    if (!isChasing) draw();
  });

  const refetch = coalescedTask(
    async () => {
      if (!session.summary || !camera.width) return;
      if (isChasing) track(camera, session.result.bounds);
      const generation = isChasing ? session.generation : session.past;
      const query = { ...viewportFor(camera, extent()), generation };
      const key = Object.values(query).join();
      if (frame && key === frameKey && frame.sequence >= Math.max(latestSequence, session.summary.sequence)) return;
      frame = new Frame(await json(`/life/${session.id}/viewport`, { query, signal }), frame);
      frameKey = key;
      onFrame(frame);
      if (isChasing) draw();
      else redraw();
    },
    { signal, onError: errors.show, everyMs: FRAME_EVERY_MS },
  );

  const camera = new Camera(SCALES, () => {
    if (linkedView && camera.width && !session.isLoading) return showLinkedView(linkedView);
    if (isFollowing && !camera.fitted) setFollowing(false);
    redraw();
    refetch();
    onMove();
  });
  /** @param {Area} area */
  function showLinkedView(area) {
    linkedView = undefined;
    camera.restore(area);
  }
  const fit = (side = FITTED_SIDE) => camera.fit(areaToFit(session.settings.grid, session.result.bounds, side));

  /** @param {boolean} isWanted */
  function setFollowing(isWanted) {
    if (isWanted && !camera.fitted) fit(OPENING_SIDE);
    isFollowing = isWanted;
    isChasing = false;
    followButton.ariaPressed = `${isWanted}`;
    if (isWanted) track(camera, session.result.bounds);
  }
  function keepUp() {
    const canChase = session.isRunning && session.stepSize > 1n && session.past === undefined;
    if (isChasing && canChase) return;
    const hadLeft = session.past === undefined && track(camera, session.result.bounds);
    isChasing = hadLeft && canChase;
  }
  const toggleFollowing = () => setFollowing(!isFollowing);
  const followButton = button("Follow the cells", { icon: "follow", kind: "bare", key: "T", onClick: toggleFollowing });
  followButton.ariaPressed = "false";

  const recolour = () => {
    colours = boardColours(theme, session.settings);
    editor.changed();
  };
  const theme = palette(THEME_COLOURS, recolour, signal);
  let colours = boardColours(theme, session.settings);

  const pendingCells = new PendingCells(session, (sending) => errors.attempt(sending).then(redraw));
  const input = gestures(session, editor, {
    camera,
    pendingCells,
    stateAt: (/** @type {Position} */ cell) => pendingCells.at(cell)?.state ?? frame?.stateAt(cell) ?? 0,
    attempt: errors.attempt,
    onDraw() {
      editor.hasDrawn = true;
      if (isFollowing) setFollowing(false);
    },
  });
  const { canvas, zoomButtons, zoomIn, zoomOut } = surface(LABEL, camera, { fit: () => fit(), ...input }, signal);
  // Before the surface's own listener, which would pan.
  canvas.addEventListener("keydown", input.press, { capture: true });
  zoomButtons.append(followButton);
  const readout = h("span", { class: "readout" });

  const refit = whenChanged(() => fit(OPENING_SIDE));
  const followRule = whenChanged(recolour);
  session.watch((before) => {
    if (session.isLoading) return;
    const { settings, result } = session;
    refit(Object.values(boundsOf(extent())));
    followRule([settings.states, settings.colors]);
    const hasJumped = before?.settings.jumpingTo && !settings.jumpingTo;
    // Once the person has drawn, the view no longer widens by itself, since that could move it during a stroke.
    const wider = session.isRunning && !editor.hasDrawn && widenedView(camera, result.bounds);
    if (isFollowing) keepUp();
    // A long step is a jump too, but leaves the view that the person has chosen.
    else if (hasJumped && (session.stepSize === 1n || camera.fitted)) fit(OPENING_SIDE);
    else if (wider) camera.fit(wider);
    redraw();
    refetch();
  });
  session.watchEvents(({ sequence }) => {
    latestSequence = sequence;
    refetch();
  });
  editor.watch(redraw);

  return {
    canvas,
    readout,
    zoomButtons,
    camera,
    zoomIn,
    zoomOut,
    toggleFollowing,
    colours: () => colours,
    fit: () => fit(),
    fitWithRoom: () => fit(OPENING_SIDE),
    /** @param {Area} area */
    fitTo: (area) => camera.fit(withMargin(area, FITTED_SIDE)),
    /** Follows the cells, unless the person has taken the camera or the grid is all in view. */
    suggestFollowing() {
      if (camera.fitted && session.settings.grid.kind === "unbounded") setFollowing(true);
    },
    /** Fits the cells if none of them can be seen. */
    findCells() {
      const { bounds } = session.result;
      if (bounds && !overlap(areaOf(bounds), camera.visibleArea)) fit(OPENING_SIDE);
    },
  };
}

/** @param {number} scale */
const describeScale = (scale) =>
  scale >= 1 ? `${brief(Number(scale.toFixed(1)))} px a cell` : `${brief(Number((1 / scale).toFixed(1)))} cells a px`;
