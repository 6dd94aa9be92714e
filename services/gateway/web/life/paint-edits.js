// Drawing what lies over the board: the selection, the floating pattern and the cursor.

import { snap } from "../lib/surface.js";
import { contextOf, LINES_FROM, paintCell, rectangleOf } from "./paint.js";

/** @import { Area, Camera, Position } from "../lib/camera.js" */
/** @import { Colours } from "./colours.js" */
/** @import { Floating } from "./floating.js" */

const SELECTION_OPACITY = 0.12;
/** Of the veil over cells that are being moved away. */
const LIFTED_OPACITY = 0.8;
/** A floating pattern with a longer side is drawn from a picture of this size, and not cell by cell. */
const PICTURE_SIDE = 1_024;
const MAX_RUNS_DRAWN_AS_CELLS = 5_000;

/** @type {WeakMap<Floating, {colours: Colours, image: OffscreenCanvas}>} */
const pictures = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {{selection?: Area, floating?: Floating, cursor?: Position}} edits
 */
export function paintEdits(context, camera, colours, { selection, floating, cursor }) {
  if (floating?.source) tint(context, rectangleOf(floating.source, camera), colours.states[0] ?? "", LIFTED_OPACITY);
  const outlined = floating?.area ?? selection;
  if (outlined) {
    const box = rectangleOf(outlined, camera);
    tint(context, box, colours.selection, SELECTION_OPACITY);
    context.strokeStyle = colours.selection;
    context.setLineDash(floating ? [5, 3] : []);
    context.strokeRect(box.x - 0.5, box.y - 0.5, box.width + 2, box.height + 2);
    context.setLineDash([]);
  }
  if (floating) paintFloating(context, camera, colours, floating);
  else if (cursor) {
    const { left, top } = camera.pixelOf(cursor);
    context.strokeStyle = colours.cursor;
    context.lineWidth = 1.5;
    context.strokeRect(snap(left), snap(top), camera.scale + 1, camera.scale + 1);
  }
}

/** @type {(context: CanvasRenderingContext2D, box: DOMRect, colour: string, opacity: number) => void} */
function tint(context, box, colour, opacity) {
  context.fillStyle = colour;
  context.globalAlpha = opacity;
  context.fillRect(box.x, box.y, box.width, box.height);
  context.globalAlpha = 1;
}

/** @type {(state: number, colours: Colours) => string} */
const floatingColour = (state, { states, selection }) => (states.length > 2 && states[state]) || selection;

/** @type {(context: CanvasRenderingContext2D, camera: Camera, colours: Colours, floating: Floating) => void} */
function paintFloating(context, camera, colours, floating) {
  const { scale } = camera;
  const { bounds, runs } = floating;
  const [a, b, c, d] = floating.matrix;
  const width = Number(floating.size.width);
  const height = Number(floating.size.height);
  const corner = camera.pixelOf(bounds);
  // From the pattern's own cells to pixels: it is turned about its middle.
  const toPixels = new DOMMatrix()
    .translate(corner.left + (Number(bounds.width) * scale) / 2, corner.top + (Number(bounds.height) * scale) / 2)
    .multiply(new DOMMatrix([a, c, b, d, 0, 0]))
    .scale(scale)
    .translate(-width / 2, -height / 2);

  if (scale < LINES_FROM || runs.length > MAX_RUNS_DRAWN_AS_CELLS || Math.max(width, height) > PICTURE_SIDE) {
    context.save();
    context.setTransform(context.getTransform().multiply(toPixels));
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(cachedPicture(floating, colours), 0, 0, width, height);
    context.restore();
    return;
  }
  for (const { x, y, length, state } of runs) {
    context.fillStyle = floatingColour(state, colours);
    for (let step = 0; step < length; step++) {
      const middle = toPixels.transformPoint({ x: x + step + 0.5, y: y + 0.5 });
      paintCell(context, middle.x - scale / 2, middle.y - scale / 2, scale);
    }
  }
}

/** @type {(floating: Floating, colours: Colours) => OffscreenCanvas} */
function cachedPicture(floating, colours) {
  const cached = pictures.get(floating);
  if (cached?.colours === colours) return cached.image;
  const width = Number(floating.size.width);
  const height = Number(floating.size.height);
  const cellsInPixel = Math.ceil(Math.max(width, height) / PICTURE_SIDE);
  const image = new OffscreenCanvas(Math.ceil(width / cellsInPixel), Math.ceil(height / cellsInPixel));
  const context = contextOf(image);
  for (const { x, y, length, state } of floating.runs) {
    context.fillStyle = floatingColour(state, colours);
    context.fillRect(Math.floor(x / cellsInPixel), Math.floor(y / cellsInPixel), Math.ceil(length / cellsInPixel), 1);
  }
  pictures.set(floating, { colours, image });
  return image;
}
