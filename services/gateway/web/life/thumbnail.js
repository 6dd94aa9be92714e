// A small picture of a pattern.

import { svg } from "../lib/dom.js";

/** So that the cells of a small pattern are not huge. */
const MIN_THUMBNAIL_CELLS = 9;

/** @param {string} rle Runs of cells, with no header. */
export function thumbnail(rle) {
  const cells = [];
  let x = 0;
  let y = 0;
  let width = 0;
  for (const [, digits, letter] of rle.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    for (let step = 0; letter === "o" && step < count; step++) {
      cells.push(svg("rect", { x: x + step + 0.06, y: y + 0.06, width: 0.88, height: 0.88, rx: 0.2 }));
    }
    if (letter === "$") {
      x = 0;
      y += count;
    } else {
      x += count;
    }
    width = Math.max(width, x);
  }
  const across = Math.max(width, MIN_THUMBNAIL_CELLS);
  const down = Math.max(y + 1, MIN_THUMBNAIL_CELLS);
  const viewBox = `${(width - across) / 2} ${(y + 1 - down) / 2} ${across} ${down}`;
  return svg("svg", { class: "thumbnail", viewBox, "aria-hidden": "true" }, ...cells);
}
