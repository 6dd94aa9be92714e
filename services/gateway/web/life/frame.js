// A viewport from the API, unpacked, with each pixel shaded by how it differs from the frame before.

/** @import { Position } from "../lib/camera.js" */
/** @import { Viewport } from "../lib/types.js" */

/** Shades from 1 to this are a fading trail where a cell has died. 0 is empty. */
export const TRAIL = 6;
export const NEWBORN = TRAIL + 1;
export const ALIVE = TRAIL + 2;
/** Frames further apart than this have nothing to do with each other. */
const MAX_GENERATIONS_APART = 16n;

export class Frame {
  /**
   * @param {Viewport} viewport
   * @param {Frame} [before]
   */
  constructor(viewport, before) {
    this.x = BigInt(viewport.x);
    this.y = BigInt(viewport.y);
    this.width = viewport.width;
    this.height = viewport.height;
    this.zoom = viewport.zoom;
    this.sequence = viewport.sequence;
    this.generation = BigInt(viewport.generation);
    this.population = viewport.population;
    this.shades = new Uint8Array(this.width * this.height);

    const bytes = atob(viewport.bits);
    const stride = Math.ceil(this.width / 8);
    for (let row = 0; row < this.height; row++) {
      for (let column = 0; column < this.width; column++) {
        const isSet = bytes.charCodeAt(row * stride + (column >> 3)) & (0x80 >> (column & 7));
        if (isSet) this.shades[row * this.width + column] = ALIVE;
      }
    }
    if (before?.zoom === 0 && this.zoom === 0) this.#shadeAfter(before);
  }

  /** @param {Position} cell */
  isAlive({ x, y }) {
    return this.zoom === 0 && this.shadeAt(Number(x - this.x), Number(y - this.y)) > TRAIL;
  }

  /**
   * -1 outside the frame.
   * @param {number} column
   * @param {number} row
   */
  shadeAt(column, row) {
    return column < 0 || column >= this.width ? -1 : (this.shades[row * this.width + column] ?? -1);
  }

  /** @param {Frame} before */
  #shadeAfter(before) {
    const elapsed = this.generation - before.generation;
    if (elapsed < 0n || elapsed > MAX_GENERATIONS_APART) return;
    const right = Number(this.x - before.x);
    const down = Number(this.y - before.y);
    const isLater = elapsed > 0n;
    for (let row = 0, index = 0; row < this.height; row++) {
      for (let column = 0; column < this.width; column++, index++) {
        const was = before.shadeAt(column + right, row + down);
        if (was < 0) continue;
        const isAlive = this.shades[index] === ALIVE;
        const wasAlive = was > TRAIL;
        if (!isLater) {
          if (isAlive === wasAlive) this.shades[index] = was;
        } else if (isAlive) this.shades[index] = wasAlive ? ALIVE : NEWBORN;
        else this.shades[index] = wasAlive ? TRAIL : Math.max(was - 1, 0);
      }
    }
  }
}
