// A small picture of a pattern.

import { svg } from "../lib/dom.js";
import { runsOf } from "./rle.js";

/** @import { Run } from "./rle.js" */

/** So that the cells of a small pattern are not huge. */
const MIN_THUMBNAIL_CELLS = 9;
/** In a larger pattern the gaps between cells could not be seen, so it is one shape. */
const MAX_SIDE_WITH_GAPS = 48;

/** @param {string} rle Runs of cells, with no header. */
export function thumbnail(rle) {
  const runs = runsOf(rle);
  const width = runs.reduce((widest, { x, length }) => Math.max(widest, x + length), 0);
  const height = (runs.at(-1)?.y ?? 0) + 1;
  const across = Math.max(width, MIN_THUMBNAIL_CELLS);
  const down = Math.max(height, MIN_THUMBNAIL_CELLS);
  const viewBox = `${(width - across) / 2} ${(height - down) / 2} ${across} ${down}`;
  const shapes = Math.max(width, height) > MAX_SIDE_WITH_GAPS ? [outlineOf(runs)] : runs.flatMap(cellsOf);
  return svg("svg", { class: "thumbnail", viewBox, "aria-hidden": "true" }, ...shapes);
}

/** @param {Run[]} runs */
const outlineOf = (runs) =>
  svg("path", { d: runs.map(({ x, y, length }) => `M${x} ${y}h${length}v1h-${length}z`).join("") });

/** @param {Run} run */
const cellsOf = ({ x, y, length, state }) =>
  Array.from({ length }, (_, step) =>
    svg("rect", { x: x + step + 0.06, y: y + 0.06, width: 0.88, height: 0.88, rx: 0.2, class: state > 1 && "other" }),
  );
