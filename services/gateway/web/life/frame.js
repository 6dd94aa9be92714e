// A viewport from the API, unpacked, with a shade for each pixel. With two states, the shade tells how the pixel
// differs from the frame before. With more, it is the state.

/** @import { Position } from "../lib/camera.js" */
/** @import { ViewportImage } from "../lib/schemas.js" */

/** Shades from 1 to this are a fading trail where a cell has died. 0 is empty. */
export const TRAIL = 6;
export const NEWBORN = TRAIL + 1;
export const ALIVE = TRAIL + 2;
/** Frames further apart than this have nothing to do with each other. */
const MAX_GENERATIONS_APART = 16n;

export class Frame {
  /**
   * @param {ViewportImage} viewport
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
    this.hasStates = !!viewport.states;

    if (viewport.states) this.#unpackStates(viewport.states);
    else this.#unpackBits(viewport.bits);
    if (before?.zoom === 0 && this.zoom === 0 && !this.hasStates && !before.hasStates) this.#shadeAfter(before);
  }

  /** @param {string} states */
  #unpackStates(states) {
    const bytes = atob(states);
    for (let at = 0; at < bytes.length; at++) this.shades[at] = bytes.charCodeAt(at);
  }

  /** @param {string} bits */
  #unpackBits(bits) {
    const bytes = atob(bits);
    const stride = Math.ceil(this.width / 8);
    for (let row = 0; row < this.height; row++) {
      for (let at = 0; at < stride; at++) {
        const byte = bytes.charCodeAt(row * stride + at);
        if (!byte) continue;
        const first = row * this.width + 8 * at;
        const length = Math.min(8, this.width - 8 * at);
        for (let bit = 0; bit < length; bit++) if (byte & (0x80 >> bit)) this.shades[first + bit] = ALIVE;
      }
    }
  }

  /** @param {Position} cell */
  stateAt({ x, y }) {
    const shade = this.zoom === 0 ? this.shadeAt(Number(x - this.x), Number(y - this.y)) : 0;
    return this.hasStates ? Math.max(shade, 0) : Number(shade > TRAIL);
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
