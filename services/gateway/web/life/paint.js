// Drawing a board: its ground, the lines between cells, and the cells.

import { clamp } from "../lib/format.js";
import { snap } from "../lib/surface.js";

/** @import { Area, Camera } from "../lib/camera.js" */
/** @import { Colours } from "./colours.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Mark } from "./pending-cells.js" */

/** @typedef {{extent: Area, wraps: boolean, frame?: Frame, marks: Iterable<Mark>}} Scene */

/** The scales, in pixels a cell, from which cells have lines between them, and round corners. */
export const LINES_FROM = 4;
const ROUND_FROM = 9;
const STRONG_LINE_EVERY = 10n;
/** An edge that is further outside the canvas is drawn here, since a canvas loses precision far away. */
const OFFSCREEN_PIXELS = 4;

/** @type {WeakMap<Frame, {colours: Colours, image: OffscreenCanvas}>} Cached, so that panning does not render again. */
const pictures = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {Scene} scene
 */
export function paintBoard(context, camera, colours, { extent, wraps, frame, marks }) {
  const ground = rectangleOf(extent, camera);
  context.fillStyle = colours.states[0] ?? "";
  context.fillRect(ground.x, ground.y, ground.width, ground.height);
  if (camera.scale >= LINES_FROM) paintLines(context, camera, colours, ground);
  context.strokeStyle = colours.edge;
  context.setLineDash(wraps ? [4, 4] : []);
  context.strokeRect(ground.x - 0.5, ground.y - 0.5, ground.width + 1, ground.height + 1);
  context.setLineDash([]);

  if (frame?.zoom === 0 && camera.scale >= LINES_FROM) paintCells(context, camera, colours, frame);
  else if (frame) paintPicture(context, camera, colours, frame);
  for (const mark of marks) {
    const { left, top } = camera.pixelOf(mark);
    context.fillStyle = colours.states[mark.state] ?? "";
    paintCell(context, left, top, camera.scale);
  }
}

/**
 * The pixels of an area, cut off just outside the canvas.
 * @param {Area} area
 * @param {Camera} camera
 */
export function rectangleOf(area, camera) {
  const from = camera.pixelOf(area);
  const to = camera.pixelOf({ x: area.x + area.width, y: area.y + area.height });
  /** @type {(pixel: number, side: number) => number} */
  const near = (pixel, side) => snap(clamp(pixel, -OFFSCREEN_PIXELS, side + OFFSCREEN_PIXELS));
  const left = near(from.left, camera.width);
  const top = near(from.top, camera.height);
  return new DOMRect(left, top, near(to.left, camera.width) - left, near(to.top, camera.height) - top);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {DOMRect} ground
 */
function paintLines(context, camera, colours, ground) {
  const thin = 1 / devicePixelRatio;
  const first = camera.positionAt(ground.x + 1, ground.y + 1);
  const { left, top } = camera.pixelOf(first);
  for (const strong of [false, true]) {
    const isWanted = (/** @type {bigint} */ line) => (line % STRONG_LINE_EVERY === 0n) === strong;
    context.fillStyle = strong ? colours.strongLine : colours.line;
    for (let step = 1; left + step * camera.scale < ground.right - 1; step++) {
      if (isWanted(first.x + BigInt(step)))
        context.fillRect(snap(left + step * camera.scale), ground.y, thin, ground.height);
    }
    for (let step = 1; top + step * camera.scale < ground.bottom - 1; step++) {
      if (isWanted(first.y + BigInt(step)))
        context.fillRect(ground.x, snap(top + step * camera.scale), ground.width, thin);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} side
 */
export function paintCell(context, left, top, side) {
  const gap = side >= LINES_FROM ? 1 / devicePixelRatio : 0;
  const x = snap(left) + gap;
  const y = snap(top) + gap;
  const width = snap(left + side) - x;
  const height = snap(top + side) - y;
  if (side < ROUND_FROM) return context.fillRect(x, y, width, height);
  context.beginPath();
  context.roundRect(x, y, width, height, side / 5);
  context.fill();
}

/** @type {(frame: Frame, colours: Colours) => string[]} */
const shadeColours = (frame, colours) => (frame.hasStates ? colours.states : colours.shades);

/** @param {OffscreenCanvas} canvas */
export const contextOf = (canvas) => /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {Frame} frame
 */
function paintCells(context, camera, colours, frame) {
  const { scale } = camera;
  const { left, top } = camera.pixelOf(frame);
  // A shade at a time, since setting a colour is slow.
  for (const [shade, colour] of shadeColours(frame, colours).entries()) {
    if (colour === colours.states[0]) continue;
    context.fillStyle = colour;
    for (let at = frame.shades.indexOf(shade); at >= 0; at = frame.shades.indexOf(shade, at + 1)) {
      const x = left + (at % frame.width) * scale;
      const y = top + Math.floor(at / frame.width) * scale;
      if (x > -scale && y > -scale && x < camera.width && y < camera.height) paintCell(context, x, y, scale);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {Frame} frame
 */
function paintPicture(context, camera, colours, frame) {
  let picture = pictures.get(frame);
  if (picture?.colours !== colours) picture = { colours, image: pictureOf(frame, colours) };
  pictures.set(frame, picture);
  const { left, top } = camera.pixelOf(frame);
  const side = camera.scale * 2 ** frame.zoom;
  context.imageSmoothingEnabled = false;
  context.drawImage(picture.image, left, top, frame.width * side, frame.height * side);
}

/**
 * A frame with a pixel for each of its own, and a clear ground.
 * @param {Frame} frame
 * @param {Colours} colours
 */
export function pictureOf(frame, colours) {
  const shades = shadeColours(frame, colours);
  // Painting each shade once is how a CSS colour becomes bytes.
  const swatches = contextOf(new OffscreenCanvas(shades.length, 1));
  for (const [shade, colour] of shades.entries()) {
    swatches.fillStyle = colour;
    if (shade) swatches.fillRect(shade, 0, 1, 1);
  }
  const bytesOf = new Uint32Array(swatches.getImageData(0, 0, shades.length, 1).data.buffer);
  const data = new ImageData(frame.width, frame.height);
  const pixels = new Uint32Array(data.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = bytesOf[frame.shades[at] ?? 0] ?? 0;
  const image = new OffscreenCanvas(frame.width, frame.height);
  contextOf(image).putImageData(data, 0, 0);
  return image;
}
