// A camera that follows the live cells.

import { areaOf, overlap, padded, withMargin } from "./geometry.js";

/** @import { Camera } from "../lib/camera.js" */
/** @import { Bounds } from "../lib/schemas.js" */

const LEAST_SIDE = 40n;
/** A view that the cells have outgrown gets an eighth more on each side, so that it does not change every frame. */
const SPARE_PART = 8n;
/** The view closes in once it is this many times as large as the cells need. */
const TOO_WIDE = 3;
/** The share of the way to the cells' middle that the camera goes in one update. It hides an oscillator's wobble. */
const EASING = 0.15;

/**
 * Moves the camera so that the cells stay in view.
 * @param {Camera} camera
 * @param {Bounds | null} bounds
 * @returns {boolean} Whether the cells had left the view altogether.
 */
export function track(camera, bounds) {
  if (!bounds) return false;
  const cells = areaOf(bounds);
  const needed = withMargin(cells, LEAST_SIDE);
  const view = camera.visibleArea;
  const seen = overlap(cells, view);
  const slack = Math.min(Number(view.width) / Number(needed.width), Number(view.height) / Number(needed.height));
  const isWhole = seen?.width === cells.width && seen.height === cells.height;
  if (!isWhole || slack > TOO_WIDE) {
    camera.fit(padded(needed, needed.width / SPARE_PART, needed.height / SPARE_PART));
    return !seen;
  }
  const from = camera.pixelOf(cells);
  const to = camera.pixelOf({ x: cells.x + cells.width, y: cells.y + cells.height });
  const right = (camera.width - from.left - to.left) / 2;
  const down = (camera.height - from.top - to.top) / 2;
  camera.drift(Math.trunc(right * EASING), Math.trunc(down * EASING));
  return false;
}
