// Small pictures of the boards in a list of games.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { coalescedTask } from "../lib/pacing.js";
import { palette } from "../lib/theme.js";
import { boardColours, THEME_COLOURS } from "../life/colours.js";
import { Frame } from "../life/frame.js";
import { areaOf } from "../life/geometry.js";
import { pictureOf } from "../life/paint.js";

/** @import { LifeSummary } from "../lib/schemas.js" */

/** @typedef {{holder: HTMLElement, summary: LifeSummary, frame?: Frame, isStale: boolean}} Thumbnail */

/** In CSS pixels. */
const SIDE = 40;
/**
 * In pixels of the viewport, where one is lit if any of its cells is. That keeps a sparse pattern visible, but would
 * make a dense one a solid block, so a dense one is fetched larger and shrunk.
 */
const FETCHED_SIDE = { sparse: 38n, dense: 160n };
const MOST_CELLS_IF_SPARSE = 1_000n;
const LARGEST_CELL = 6;

/**
 * Returns a function that puts a picture of a game's board in its holder, and keeps it up to date.
 * @param {AbortSignal} signal
 */
export function boardThumbnails(signal) {
  /** @type {Map<HTMLElement, Thumbnail>} */
  const thumbnails = new Map();
  const theme = palette(THEME_COLOURS, () => thumbnails.forEach(draw), signal);

  /** @param {Thumbnail} thumbnail */
  function draw({ holder, summary, frame }) {
    holder.style.background = (frame && summary.settings.colors?.[0]) ?? "";
    if (!frame) return fill(holder, icon("life"));
    const colours = boardColours(theme, summary.settings);
    const side = Math.round(SIDE * devicePixelRatio);
    const canvas = h("canvas", { width: side, height: side });
    const fitting = Math.min(side / Math.max(frame.width, frame.height), LARGEST_CELL * devicePixelRatio);
    const scale = fitting < 1 ? fitting : Math.floor(fitting);
    const width = frame.width * scale;
    const height = frame.height * scale;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(pictureOf(frame, colours), (side - width) >> 1, (side - height) >> 1, width, height);
    fill(holder, canvas);
  }

  // One at a time, since each may have a worker load a large board.
  const fetchNext = coalescedTask(
    async () => {
      // The caller first puts its rows in the page.
      await Promise.resolve();
      for (const holder of thumbnails.keys()) if (!holder.isConnected) thumbnails.delete(holder);
      const thumbnail = [...thumbnails.values()].find(({ isStale }) => isStale);
      if (!thumbnail) return;
      thumbnail.isStale = false;
      // The game's icon will do for a board that cannot be had.
      thumbnail.frame = await fetchFrame(thumbnail.summary, signal).catch(() => undefined);
      draw(thumbnail);
      fetchNext();
    },
    { signal, onError: reportError },
  );

  return (/** @type {HTMLElement} */ holder, /** @type {LifeSummary} */ summary) => {
    const known = thumbnails.get(holder);
    // A running game keeps its first picture, so that an open list does not slow it down.
    if (known && (known.summary.sequence === summary.sequence || summary.status === "running")) return;
    thumbnails.set(holder, { holder, summary, frame: known?.frame, isStale: true });
    fetchNext();
  };
}

/**
 * @param {LifeSummary} summary
 * @param {AbortSignal} signal
 */
async function fetchFrame({ gameId, result }, signal) {
  if (!result.bounds) return undefined;
  const { x, y, width, height } = areaOf(result.bounds);
  const isDense = BigInt(result.population) > MOST_CELLS_IF_SPARSE;
  const side = isDense ? FETCHED_SIDE.dense : FETCHED_SIDE.sparse;
  let zoom = 0n;
  while (width >> zoom > side || height >> zoom > side) zoom++;
  /** @type {(from: bigint, length: bigint) => bigint} */
  const pixels = (from, length) => ((from + length - 1n) >> zoom) - (from >> zoom) + 1n;
  const query = { x, y, width: pixels(x, width), height: pixels(y, height), zoom };
  return new Frame(await json(`/life/${gameId}/viewport`, { query, signal }));
}
