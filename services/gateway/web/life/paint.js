// Drawing a board: its ground, the lines between cells, the cells, and the cursor.

import { clamp } from "../lib/format.js";
import { snap } from "../lib/surface.js";
import { ALIVE, NEWBORN, TRAIL } from "./frame.js";

/** @import { Area, Camera, Position } from "../lib/camera.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Mark } from "./pending-cells.js" */

export const COLOURS = /** @type {const} */ (["board", "rule", "rule-strong", "cell", "newborn", "trail", "edge"]);
/** @typedef {Record<typeof COLOURS[number], string>} Colours */
/** @typedef {{extent: Area, wraps: boolean, frame?: Frame, marks: Iterable<Mark>, cursor?: Position}} Scene */

/** From these many pixels a cell on, cells have lines between them, and round corners. */
const LINES_FROM = 4;
const ROUND_FROM = 9;
const STRONG_LINE_EVERY = 10n;
const TRAIL_OPACITY = 0.3;

/** @type {WeakMap<Frame, {colour: string, image: OffscreenCanvas}>} Cached, so that panning does not render again. */
const pictures = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {Scene} scene
 */
export function paint(context, camera, colours, { extent, wraps, frame, marks, cursor }) {
  const from = camera.pixelOf(extent);
  const to = camera.pixelOf({ x: extent.x + extent.width, y: extent.y + extent.height });
  const across = (/** @type {number} */ pixel) => snap(clamp(pixel, -2, camera.width + 2));
  const down = (/** @type {number} */ pixel) => snap(clamp(pixel, -2, camera.height + 2));
  const ground = new DOMRect(across(from.left), down(from.top));
  ground.width = across(to.left) - ground.x;
  ground.height = down(to.top) - ground.y;

  context.fillStyle = colours.board;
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
    context.fillStyle = mark.alive ? colours.cell : colours.board;
    paintCell(context, left, top, camera.scale);
  }
  if (cursor) {
    const { left, top } = camera.pixelOf(cursor);
    context.strokeStyle = colours.newborn;
    context.lineWidth = 1.5;
    context.strokeRect(snap(left), snap(top), camera.scale + 1, camera.scale + 1);
  }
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
    context.fillStyle = strong ? colours["rule-strong"] : colours.rule;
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
function paintCell(context, left, top, side) {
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

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context
 * @param {Colours} colours
 * @param {number} shade
 */
function setShadeStyle(context, colours, shade) {
  context.fillStyle = { [ALIVE]: colours.cell, [NEWBORN]: colours.newborn }[shade] ?? colours.trail;
  context.globalAlpha = shade > TRAIL ? 1 : TRAIL_OPACITY * (shade / TRAIL) ** 1.5;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {Frame} frame
 */
function paintCells(context, camera, colours, frame) {
  const { scale } = camera;
  const { left, top } = camera.pixelOf(frame);
  for (let shade = 1; shade <= ALIVE; shade++) {
    setShadeStyle(context, colours, shade);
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
  if (picture?.colour !== colours.cell) picture = { colour: colours.cell, image: pictureOf(frame, colours) };
  pictures.set(frame, picture);
  const { left, top } = camera.pixelOf(frame);
  const side = camera.scale * 2 ** frame.zoom;
  context.imageSmoothingEnabled = false;
  context.drawImage(picture.image, left, top, frame.width * side, frame.height * side);
}

/**
 * @param {Frame} frame
 * @param {Colours} colours
 */
function pictureOf(frame, colours) {
  const contextOf = (/** @type {OffscreenCanvas} */ canvas) =>
    /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // Painting each shade once is how a CSS colour becomes bytes.
  const swatches = contextOf(new OffscreenCanvas(ALIVE + 1, 1));
  for (let shade = 1; shade <= ALIVE; shade++) {
    setShadeStyle(swatches, colours, shade);
    swatches.fillRect(shade, 0, 1, 1);
  }
  const bytesOf = new Uint32Array(swatches.getImageData(0, 0, ALIVE + 1, 1).data.buffer);
  const data = new ImageData(frame.width, frame.height);
  const pixels = new Uint32Array(data.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = bytesOf[frame.shades[at] ?? 0] ?? 0;
  const image = new OffscreenCanvas(frame.width, frame.height);
  contextOf(image).putImageData(data, 0, 0);
  return image;
}
