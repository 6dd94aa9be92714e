// What a pointer and the arrow keys do on the board, for each tool: draw, select, move and place.

import { ARROWS } from "../lib/surface.js";
import { areaBetween, contains, extentOf } from "./geometry.js";
import { line } from "./pending-cells.js";

/** @import { Camera, Position } from "../lib/camera.js" */
/** @import { Point, Stroke } from "../lib/surface.js" */
/** @import { Editor } from "./editor.js" */
/** @import { PendingCells } from "./pending-cells.js" */
/** @import { Session } from "./session.js" */

/** With Shift, an arrow key moves a floating pattern this many cells. */
const LONG_NUDGE = 10n;

/** @type {(one: Position, other: Position) => boolean} */
const isSameCell = (one, other) => one.x === other.x && one.y === other.y;

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {object} board
 * @param {Camera} board.camera
 * @param {PendingCells} board.pendingCells
 * @param {(cell: Position) => number} board.stateAt
 * @param {() => void} board.onDraw
 * @param {(action: () => Promise<unknown>) => unknown} board.attempt
 */
export function gestures(session, editor, { camera, pendingCells, stateAt, onDraw, attempt }) {
  /** @type {Position | undefined} Where a selection that is being made with the keys began. */
  let anchor;
  /** While a pattern is on its way to the board, the pointer must not move it. */
  let isPlacing = false;
  const cellAt = (/** @type {Point} */ { left, top }) => camera.positionAt(left, top);
  const canDraw = () => !session.isLoading && editor.tool === "draw" && camera.scale >= 1;

  /**
   * Toggles a cell, and returns a function that gives other cells the same new state.
   * @param {Position} first
   */
  function toggle(first) {
    const state = stateAt(first) === editor.pen ? 0 : editor.pen;
    const draw = (/** @type {Position[]} */ cells) => {
      for (const cell of cells.filter((cell) => contains(extentOf(session.settings.grid), cell))) {
        pendingCells.set(cell, state);
        onDraw();
      }
      editor.changed();
    };
    pendingCells.endBatch();
    draw([first]);
    return draw;
  }

  /** @param {Position} cell */
  function toggleInPast(cell) {
    attempt(async () => {
      if (await editor.reachPresent()) toggle(cell);
    });
  }

  async function place() {
    if (isPlacing) return;
    isPlacing = true;
    await attempt(() => editor.place());
    isPlacing = false;
  }

  /** @type {(first: Position) => Stroke} */
  function drawing(first) {
    if (session.past !== undefined) return { end: () => toggleInPast(first) };
    let last = first;
    // In a running game, cells come alive under the pointer.
    if (!session.isRunning) pendingCells.hold();
    const draw = toggle(first);
    return {
      end: () => pendingCells.release(),
      extend(point) {
        const next = cellAt(point);
        if (canDraw()) draw(line(last, next));
        last = next;
      },
    };
  }

  /** @type {(first: Position) => Stroke} A click alone selects nothing. */
  function selecting(first) {
    editor.select(undefined);
    return {
      extend(point) {
        const cell = cellAt(point);
        if (editor.selection || !isSameCell(cell, first)) editor.select(areaBetween(first, cell));
      },
    };
  }

  /** @type {(first: Position, corner: Position) => Stroke} */
  function movingSelection(first, corner) {
    /** @type {unknown} */
    let lifting;
    let last = first;
    const drag = () => {
      editor.floating?.moveTo({ x: corner.x + last.x - first.x, y: corner.y + last.y - first.y });
      editor.changed();
    };
    return {
      extend(point) {
        last = cellAt(point);
        if (!isSameCell(last, first)) lifting ??= attempt(() => editor.lift().then(drag));
        drag();
      },
      async end() {
        if (!lifting) return;
        isPlacing = true;
        await lifting;
        isPlacing = false;
        if (!isSameCell(last, first)) await place();
        else if (editor.floating) editor.cancel();
      },
    };
  }

  /** @type {(first: Position, corner: Position) => Stroke} A finger hides what it is on, so it drags from anywhere. */
  function draggingByTouch(first, corner) {
    let hasMoved = false;
    return {
      extend(point) {
        const cell = cellAt(point);
        hasMoved = true;
        editor.floating?.moveTo({ x: corner.x + cell.x - first.x, y: corner.y + cell.y - first.y });
        editor.changed();
      },
      end() {
        if (!hasMoved) editor.floating?.centreOn(first);
        editor.changed();
      },
    };
  }

  /** @type {(start: Point) => Stroke | undefined} */
  function stroke(start) {
    const { floating, selection, tool } = editor;
    const cell = cellAt(start);
    anchor = undefined;
    if (floating) return start.isTouch ? draggingByTouch(cell, floating.area) : { end: place };
    if (tool !== "select") return canDraw() ? drawing(cell) : undefined;
    return selection && contains(selection, cell) ? movingSelection(cell, selection) : selecting(cell);
  }

  /** @param {Point | undefined} point */
  function hover(point) {
    editor.cursor = point && !point.isTouch ? cellAt(point) : undefined;
    // During the drag of a selection, `movingSelection` runs after this, and sets the position again.
    if (editor.cursor && !isPlacing) editor.floating?.centreOn(editor.cursor);
    editor.changed();
  }

  /** @param {Position} cell */
  function keepInView(cell) {
    const { left, top } = camera.pixelOf(cell);
    const isInView = left >= 0 && top >= 0 && left < camera.width && top < camera.height;
    if (!isInView) camera.pan(camera.width / 2 - left, camera.height / 2 - top);
  }

  /** @type {(right: bigint, down: bigint) => void} */
  function nudge(right, down) {
    const { floating } = editor;
    if (!floating || isPlacing) return;
    const { x, y, width, height } = floating.area;
    floating.moveTo({ x: x + right, y: y + down });
    keepInView({ x: x + right + width / 2n, y: y + down + height / 2n });
  }

  /** @type {(right: bigint, down: bigint) => Position} */
  function moveCursor(right, down) {
    const { x, y } = editor.cursor ?? camera.positionAt(camera.width / 2, camera.height / 2);
    editor.cursor = { x: x + right, y: y + down };
    keepInView(editor.cursor);
    if (anchor && editor.selection) editor.select(areaBetween(anchor, editor.cursor));
    return editor.cursor;
  }

  /** @param {Position} cell */
  function pressEnterOn(cell) {
    if (editor.tool === "select") {
      anchor = anchor && editor.selection ? undefined : cell;
      if (anchor) editor.select(areaBetween(cell, cell));
    } else if (canDraw() && session.past !== undefined) toggleInPast(cell);
    else if (canDraw()) toggle(cell);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [right, down] = ARROWS[event.key]?.map(BigInt) ?? [];
    const isArrow = right !== undefined && down !== undefined;
    const length = event.shiftKey ? LONG_NUDGE : 1n;
    if (isArrow && editor.floating) nudge(right * length, down * length);
    else if (isArrow && event.shiftKey) moveCursor(right, down);
    else if (event.key === "Enter" && editor.floating) place();
    else if (event.key === "Enter") pressEnterOn(moveCursor(0n, 0n));
    else return;
    event.preventDefault();
    editor.changed();
  }

  return { stroke, hover, press, canDraw };
}
