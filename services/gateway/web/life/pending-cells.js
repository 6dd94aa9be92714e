// Cells that the person has drawn. They show at once, and stay on top until a frame from the server includes them.

/** @import { Position } from "../lib/camera.js" */
/** @import { Session } from "./session.js" */

/** @typedef {Position & {state: number, recordedAt: number}} Mark `recordedAt` is its event's sequence, or Infinity. */

/** Half of what the API takes in one request. */
const MAX_CELLS_AT_ONCE = 10_000;

export class PendingCells {
  /** @type {Map<string, Mark>} */
  marks = new Map();
  /** @type {Mark[]} The batch of a command that is still waiting for its turn. */
  #unsent = [];
  /** @type {(() => Promise<void>)[] | undefined} The commands of a stroke that is held back. */
  #held;
  #session;
  #attempt;

  /**
   * @param {Session} session
   * @param {(sending: () => Promise<void>) => void} attempt
   */
  constructor(session, attempt) {
    this.#session = session;
    this.#attempt = attempt;
  }

  /** @param {Position} cell */
  at(cell) {
    return this.marks.get(keyOf(cell));
  }

  /**
   * @param {Position} cell
   * @param {number} state
   */
  set(cell, state) {
    const mark = { ...cell, state, recordedAt: Infinity };
    this.marks.set(keyOf(cell), mark);
    // Cells are added to a batch until its command is sent. The server sets cells before it clears any, which would
    // lose the order of a mixed batch, so a batch is all of one state.
    const joins = this.#unsent[0]?.state === state && this.#unsent.length < MAX_CELLS_AT_ONCE;
    if (joins) this.#unsent.push(mark);
    else {
      const batch = [mark];
      this.#unsent = batch;
      const send = () => this.#send(batch, state);
      if (this.#held) this.#held.push(send);
      else this.#attempt(send);
    }
  }

  /** Sends nothing until `release`, so that a whole stroke is one edit for Undo. */
  hold() {
    this.#held = [];
  }

  release() {
    for (const send of this.#held ?? []) this.#attempt(send);
    this.#held = undefined;
  }

  /** Cells drawn from now on go in a new command, behind any other that has been given meanwhile. */
  endBatch() {
    this.#unsent = [];
  }

  /**
   * Forgets the marks that a frame includes, and those that were refused.
   * @param {number} sequence The frame's.
   */
  forgetRecorded(sequence) {
    for (const [key, mark] of this.marks) if (mark.recordedAt <= sequence) this.marks.delete(key);
  }

  /**
   * @param {Mark[]} batch
   * @param {number} state
   */
  async #send(batch, state) {
    const close = () => {
      if (batch === this.#unsent) this.endBatch();
    };
    let recordedAt = -1;
    try {
      const summary = await this.#session.command("cells", () => {
        close();
        if (state > 1) return { states: batch.map(({ x, y }) => [`${x}`, `${y}`, state]) };
        return { [state ? "alive" : "dead"]: batch.map(({ x, y }) => [`${x}`, `${y}`]) };
      });
      recordedAt = summary.sequence;
    } finally {
      close();
      for (const mark of batch) mark.recordedAt = recordedAt;
    }
  }
}

const keyOf = (/** @type {Position} */ { x, y }) => `${x},${y}`;

/**
 * The cells after `from` on a straight line to `to`, so that a fast stroke has no gaps.
 * @param {Position} from
 * @param {Position} to
 * @returns {Position[]}
 */
export function line(from, to) {
  const right = Number(to.x - from.x);
  const down = Number(to.y - from.y);
  const length = Math.max(Math.abs(right), Math.abs(down));
  return Array.from({ length }, (_, step) => ({
    x: from.x + BigInt(Math.round((right * (step + 1)) / length)),
    y: from.y + BigInt(Math.round((down * (step + 1)) / length)),
  }));
}
