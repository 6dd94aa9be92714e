// The lines of the diagram. The style sheet places the boxes, and these paths are drawn between where they ended up.

import { clamp } from "../lib/format.js";

/** A wire meets a box no nearer to a corner than this. All lengths are in pixels. */
const INSET = 14;
const RADIUS = 6;
/** Room for the arrowhead, which is a marker beyond the path's end. */
const ARROW = 6;
/** How far the trunk runs from the boxes that it passes. */
const TRUNK_GAP = 24;

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

/** @param {Box} box */
const middle = ({ top, bottom }) => (top + bottom) / 2;

/**
 * A wire between two boxes that stand in different columns. It is level with the shorter box, if the other reaches.
 * @param {Box} from
 * @param {Box} to
 * @param {number} shift Downwards, to part the two wires of boxes that are joined both ways.
 */
export function across(from, to, shift) {
  const level = middle(from.bottom - from.top < to.bottom - to.top ? from : to);
  const [y1, y2] = [from, to].map(({ top, bottom }) => clamp(level, top + INSET, bottom - INSET) + shift);
  const [x1, x2] = from.left < to.left ? [from.right, to.left - ARROW] : [from.left, to.right + ARROW];
  const bend = (x1 + x2) / 2;
  return `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`;
}

/**
 * A wire to a box lower in the same column. It leaves from below, and runs down a trunk on the left that all such
 * wires share.
 * @param {Box} from
 * @param {Box} to
 */
export function down(from, to) {
  const trunk = to.left - TRUNK_GAP;
  const exit = from.left + INSET + RADIUS;
  const under = from.bottom + RADIUS + 1;
  const level = middle(to);
  return (
    `M${exit} ${from.bottom}Q${exit} ${under} ${exit - RADIUS} ${under}` +
    `H${trunk + RADIUS}Q${trunk} ${under} ${trunk} ${under + RADIUS}` +
    `V${level - RADIUS}Q${trunk} ${level} ${trunk + RADIUS} ${level}H${to.left - ARROW}`
  );
}
