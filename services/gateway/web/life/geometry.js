// Areas of the plane: what a grid covers, what to fit in view, and what to ask the API for.

/** @import { Area, Camera, Position } from "../lib/camera.js" */
/** @import { Bounds, GridSettings } from "../lib/schemas.js" */

/** A larger grid would show its cells as specks, so its pattern is fitted instead. */
const LARGEST_FITTED_GRID = 1_000n;
/** In pixels a cell. The view widens no further, or it would chase escaping gliders for ever. */
const SMALLEST_GROWN_SCALE = 4;
/** Fetched beyond each edge of the canvas, so that a pan has something to show at once. */
const OVERSCAN_PIXELS = 96;
/** Stands for the edge of an unbounded grid. The API's own limit is a little further out. */
const MAX_COORDINATE = 1n << 125n;

/** @type {(one: bigint, other: bigint) => bigint} */
const min = (one, other) => (one < other ? one : other);
/** @type {(one: bigint, other: bigint) => bigint} */
const max = (one, other) => (one > other ? one : other);

/**
 * @param {Bounds} bounds
 * @returns {Area}
 */
export const areaOf = ({ x, y, width, height }) => ({
  x: BigInt(x),
  y: BigInt(y),
  width: BigInt(width),
  height: BigInt(height),
});

/**
 * @param {Area} area
 * @returns {Bounds}
 */
export const boundsOf = ({ x, y, width, height }) => ({ x: `${x}`, y: `${y}`, width: `${width}`, height: `${height}` });

/** @type {(one: Position, other: Position) => Area} The rectangle with these two cells in its corners. */
export function areaBetween(one, other) {
  const x = min(one.x, other.x);
  const y = min(one.y, other.y);
  return { x, y, width: max(one.x, other.x) - x + 1n, height: max(one.y, other.y) - y + 1n };
}

/** @type {(one: Area, other: Area) => Area | undefined} */
export function overlap(one, other) {
  const x = max(one.x, other.x);
  const y = max(one.y, other.y);
  const width = min(one.x + one.width, other.x + other.width) - x;
  const height = min(one.y + one.height, other.y + other.height) - y;
  return width > 0n && height > 0n ? { x, y, width, height } : undefined;
}

/**
 * @param {GridSettings} grid
 * @returns {Area}
 */
export function extentOf(grid) {
  const { x, y, width, height } = areaOf(grid);
  const everywhere = -MAX_COORDINATE;
  const forever = 2n * MAX_COORDINATE;
  return { x: width ? x : everywhere, y: height ? y : everywhere, width: width || forever, height: height || forever };
}

/**
 * @param {Area} area
 * @param {Position} spot
 */
export const contains = (area, { x, y }) =>
  x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;

/**
 * A grid of modest size, or else the live cells with room around them.
 * @param {GridSettings} grid
 * @param {Bounds | null} bounds
 * @param {bigint} leastSide
 * @returns {Area}
 */
export function areaToFit(grid, bounds, leastSide) {
  const extent = extentOf(grid);
  if (max(extent.width, extent.height) <= LARGEST_FITTED_GRID) return extent;
  return withMargin(areaOf(bounds ?? { x: "0", y: "0", width: "0", height: "0" }), leastSide);
}

/** @type {(area: Area, across: bigint, down: bigint) => Area} Larger by so many cells on each side. */
export function padded({ x, y, width, height }, across, down) {
  return { x: x - across, y: y - down, width: width + 2n * across, height: height + 2n * down };
}

/**
 * @param {Area} cells
 * @param {bigint} leastSide
 * @returns {Area}
 */
export function withMargin(cells, leastSide) {
  const margin = (/** @type {bigint} */ side) => max(side / 20n + 1n, (leastSide - side) / 2n);
  return padded(cells, margin(cells.width), margin(cells.height));
}

/**
 * A wider view around the same middle, if the live cells have outgrown the camera's.
 * @param {Camera} camera
 * @param {Bounds | null} bounds
 * @returns {Area | undefined}
 */
export function widenedView(camera, bounds) {
  if (!camera.fitted || !bounds || camera.scale <= SMALLEST_GROWN_SCALE) return undefined;
  const cells = areaOf(bounds);
  const from = camera.pixelOf(cells);
  const to = camera.pixelOf({ x: cells.x + cells.width, y: cells.y + cells.height });
  if (from.left >= 0 && from.top >= 0 && to.left <= camera.width && to.top <= camera.height) return undefined;
  return padded(camera.fitted, camera.fitted.width / 4n, camera.fitted.height / 4n);
}

/**
 * The viewport that covers the canvas, at no more than one bit for each pixel of it.
 * @param {Camera} camera
 * @param {Area} extent
 */
export function viewportFor(camera, extent) {
  const zoom = Math.max(0, Math.ceil(-Math.log2(camera.scale)));
  const first = camera.positionAt(-OVERSCAN_PIXELS, -OVERSCAN_PIXELS);
  const last = camera.positionAt(camera.width + OVERSCAN_PIXELS, camera.height + OVERSCAN_PIXELS);
  /** @type {(axis: "x" | "y", side: bigint) => [bigint, bigint]} */
  const span = (axis, side) => {
    const inside = (/** @type {bigint} */ at) => min(max(at, extent[axis]), extent[axis] + side - 1n);
    const from = inside(first[axis]);
    const to = inside(last[axis]);
    return [from, (to >> BigInt(zoom)) - (from >> BigInt(zoom)) + 1n];
  };
  const [x, width] = span("x", extent.width);
  const [y, height] = span("y", extent.height);
  return { x, y, width, height, zoom };
}
