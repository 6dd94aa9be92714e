// Cells that the person has drawn. They show at once, and stay on top until a frame from the server includes them.

/** @import { Spot } from "../lib/camera.js" */
/** @import { Session } from "./session.js" */

/** @typedef {Spot & {alive: boolean, recordedAt: number}} Mark `recordedAt` is a sequence, infinite until known. */

/** Half of what the API takes in one request. */
const MOST_CELLS_AT_ONCE = 10_000;

export class Ink {
  /** @type {Map<string, Mark>} */
  marks = new Map();
  /** @type {Mark[]} The batch of a command that is still waiting for its turn. */
  #unsent = [];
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

  /** @param {Spot} cell */
  at(cell) {
    return this.marks.get(keyOf(cell));
  }

  /**
   * @param {Spot} cell
   * @param {boolean} alive
   */
  set(cell, alive) {
    const mark = { ...cell, alive, recordedAt: Infinity };
    this.marks.set(keyOf(cell), mark);
    // Cells join a command until it leaves. A command sets cells before it clears any, so a batch is of one kind.
    const joins = this.#unsent[0]?.alive === alive && this.#unsent.length < MOST_CELLS_AT_ONCE;
    if (joins) this.#unsent.push(mark);
    else {
      const batch = [mark];
      this.#unsent = batch;
      this.#attempt(() => this.#send(batch, alive));
    }
  }

  /** Cells drawn from now on go in a new command, behind any other that has been given meanwhile. */
  lift() {
    this.#unsent = [];
  }

  /**
   * Forgets the marks that a frame includes, and those that were refused.
   * @param {number} sequence The frame's.
   */
  dry(sequence) {
    for (const [key, mark] of this.marks) if (mark.recordedAt <= sequence) this.marks.delete(key);
  }

  /**
   * @param {Mark[]} batch
   * @param {boolean} alive
   */
  async #send(batch, alive) {
    const close = () => batch === this.#unsent && this.lift();
    let recordedAt = -1;
    try {
      const summary = await this.#session.command("cells", () => {
        close();
        return { [alive ? "alive" : "dead"]: batch.map(({ x, y }) => [`${x}`, `${y}`]) };
      });
      recordedAt = summary.sequence;
    } finally {
      close();
      for (const mark of batch) mark.recordedAt = recordedAt;
    }
  }
}

const keyOf = (/** @type {Spot} */ { x, y }) => `${x},${y}`;

/**
 * The cells after `from` on a straight line to `to`, so that a fast stroke has no gaps.
 * @param {Spot} from
 * @param {Spot} to
 * @returns {Spot[]}
 */
export function line(from, to) {
  const [right, down] = [Number(to.x - from.x), Number(to.y - from.y)];
  const length = Math.max(Math.abs(right), Math.abs(down));
  return Array.from({ length }, (_, step) => ({
    x: from.x + BigInt(Math.round((right * (step + 1)) / length)),
    y: from.y + BigInt(Math.round((down * (step + 1)) / length)),
  }));
}
