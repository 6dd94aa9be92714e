// Where a canvas looks on a plane. Positions are big integers, since a glider can fly far past 2^53.

import { clamp } from "./format.js";

/** @typedef {{x: bigint, y: bigint}} Position */
/** @typedef {Position & {width: bigint, height: bigint}} Area */

const FIT_MARGIN = 12;
/** At this many device pixels a unit or more, units of uneven width are noticeable, so `fit` rounds the scale down. */
const WHOLE_PIXELS_FROM = 4;

export class Camera {
  /** The size of the canvas, in CSS pixels. */
  width = 0;
  height = 0;
  /** CSS pixels for one unit. */
  scale = 1;
  /** @type {Position} The unit at the middle of the canvas. */
  #centre = { x: 0n, y: 0n };
  /** How far into that unit the middle is. */
  #centreFraction = { x: 0, y: 0 };
  /** @type {Area | undefined} Kept in view through resizes, until the person moves. */
  #fitted;
  #minScale;
  #maxScale;
  #onChange;

  /**
   * @param {{min: number, max: number}} scales
   * @param {() => void} onChange
   */
  constructor({ min, max }, onChange) {
    this.#minScale = min;
    this.#maxScale = max;
    this.#onChange = onChange;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.#fitted) this.fit(this.#fitted);
    else this.#onChange();
  }

  /** The area that it was last fitted to, unless the person has moved it since. */
  get fitted() {
    return this.#fitted;
  }

  /** @param {Area} area */
  fit(area) {
    this.#frame(area, FIT_MARGIN);
    this.#fitted = area;
    this.#onChange();
  }

  /**
   * @param {Area} area
   * @param {number} margin
   */
  #frame(area, margin) {
    const room = (/** @type {number} */ side) => Math.max(side - 2 * margin, 1);
    const pixels =
      devicePixelRatio * Math.min(room(this.width) / Number(area.width), room(this.height) / Number(area.height));
    const scale = (pixels < WHOLE_PIXELS_FROM ? pixels : Math.floor(pixels)) / devicePixelRatio;
    this.scale = clamp(scale, this.#minScale, this.#maxScale);
    this.#centre = { x: area.x + area.width / 2n, y: area.y + area.height / 2n };
    this.#centreFraction = { x: Number(area.width % 2n) / 2, y: Number(area.height % 2n) / 2 };
  }

  /** @returns {Area} The whole units in view. */
  get visibleArea() {
    const width = BigInt(Math.max(Math.floor(this.width / this.scale), 1));
    const height = BigInt(Math.max(Math.floor(this.height / this.scale), 1));
    return { x: this.#centre.x - width / 2n, y: this.#centre.y - height / 2n, width, height };
  }

  /**
   * Shows what `visibleArea` gave, perhaps on another screen, as if the person had moved there.
   * @param {Area} area
   */
  restore(area) {
    this.#frame(area, 0);
    this.#fitted = undefined;
    this.#onChange();
  }

  /**
   * Drags the plane by so many pixels, for the person.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#fitted = undefined;
    this.drift(right, down);
  }

  /**
   * As `pan`, but the camera still counts as fitted.
   * @param {number} right
   * @param {number} down
   */
  drift(right, down) {
    const x = this.#centreFraction.x - right / this.scale;
    const y = this.#centreFraction.y - down / this.scale;
    this.#centre = { x: this.#centre.x + BigInt(Math.floor(x)), y: this.#centre.y + BigInt(Math.floor(y)) };
    this.#centreFraction = { x: x - Math.floor(x), y: y - Math.floor(y) };
    this.#onChange();
  }

  /**
   * Zooms around a pixel, which stays where it is.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const before = this.scale;
    this.scale = clamp(before * factor, this.#minScale, this.#maxScale);
    const shift = 1 - this.scale / before;
    this.pan((left - this.width / 2) * shift, (top - this.height / 2) * shift);
  }

  /**
   * The unit under a pixel.
   * @param {number} left
   * @param {number} top
   * @returns {Position}
   */
  positionAt(left, top) {
    return {
      x: this.#centre.x + BigInt(Math.floor(this.#centreFraction.x + (left - this.width / 2) / this.scale)),
      y: this.#centre.y + BigInt(Math.floor(this.#centreFraction.y + (top - this.height / 2) / this.scale)),
    };
  }

  /**
   * The pixel at a unit's top left corner.
   * @param {Position} spot
   */
  pixelOf({ x, y }) {
    return {
      left: (Number(x - this.#centre.x) - this.#centreFraction.x) * this.scale + this.width / 2,
      top: (Number(y - this.#centre.y) - this.#centreFraction.y) * this.scale + this.height / 2,
    };
  }
}
