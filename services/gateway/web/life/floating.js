// A pattern that hangs over the board, to be moved and turned before it is placed.

import { json } from "../lib/api.js";
import { runsOf } from "./rle.js";

/** @import { Area, Position } from "../lib/camera.js" */
/** @import { Orientation, Preview } from "../lib/schemas.js" */

/**
 * The matrices [a, b, c, d] that take (x, y) to (ax + by, cx + dy). y grows downwards.
 * @type {Record<Orientation, [number, number, number, number]>}
 */
const ORIENTATIONS = {
  identity: [1, 0, 0, 1],
  rotate90: [0, -1, 1, 0],
  rotate180: [-1, 0, 0, -1],
  rotate270: [0, 1, -1, 0],
  flipX: [-1, 0, 0, 1],
  flipY: [1, 0, 0, -1],
  swapXY: [0, 1, 1, 0],
  swapXYFlip: [0, -1, -1, 0],
};

export class Floating {
  /** @type {Orientation} */
  orientation = "identity";
  /** @type {Area} Where it is on the board, as turned. For a selection, that includes its empty margins. */
  area;
  /** @type {Area} The live cells within `area`, from its corner. */
  #cells;

  /**
   * Asks the server to parse a pattern.
   * @param {string} text A pattern file, an apgcode or a built-in name.
   * @param {Area} [source] The selection that it is being moved from.
   */
  static async of(text, source) {
    /** @type {Preview} */
    const preview = await json("/preview", { body: { pattern: text } });
    if (preview.population === "0") throw new Error(`the ${source ? "selection" : "pattern"} has no live cells`);
    return new Floating(text, preview, source);
  }

  /**
   * @param {string} text
   * @param {Preview} preview
   * @param {Area} [source]
   */
  constructor(text, preview, source) {
    this.text = text;
    this.name = preview.name;
    this.rule = preview.rule;
    this.runs = runsOf(preview.rle);
    this.source = source;
    this.size = { width: BigInt(preview.width), height: BigInt(preview.height) };
    const corner = { x: BigInt(preview.x), y: BigInt(preview.y) };
    this.area = source ?? { ...corner, ...this.size };
    this.#cells = { x: corner.x - this.area.x, y: corner.y - this.area.y, ...this.size };
  }

  get matrix() {
    return ORIENTATIONS[this.orientation];
  }

  /** @returns {Area} The rectangle around its live cells, on the board. */
  get bounds() {
    return { ...this.#cells, x: this.area.x + this.#cells.x, y: this.area.y + this.#cells.y };
  }

  /** @param {Position} corner */
  moveTo({ x, y }) {
    this.area = { ...this.area, x, y };
  }

  /** @param {Position} cell */
  centreOn({ x, y }) {
    this.moveTo({ x: x - this.area.width / 2n, y: y - this.area.height / 2n });
  }

  /**
   * Turns or flips it further, about its middle.
   * @param {Orientation} turn
   */
  turn(turn) {
    const [a, b, c, d] = ORIENTATIONS[turn];
    const [e, f, g, h] = this.matrix;
    const product = [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h];
    const names = /** @type {Orientation[]} */ (Object.keys(ORIENTATIONS));
    this.orientation = names.find((name) => ORIENTATIONS[name].every((entry, at) => entry === product[at])) ?? turn;

    let area = this.area;
    let cells = this.#cells;
    if (b) {
      // The division rounds towards 0, so that a second turn undoes the rounding of the first.
      const shift = (area.width - area.height) / 2n;
      area = { x: area.x + shift, y: area.y - shift, width: area.height, height: area.width };
      cells = { x: cells.y, y: cells.x, width: cells.height, height: cells.width };
    }
    if (a + b < 0) cells = { ...cells, x: area.width - cells.x - cells.width };
    if (c + d < 0) cells = { ...cells, y: area.height - cells.y - cells.height };
    this.area = area;
    this.#cells = cells;
  }
}
