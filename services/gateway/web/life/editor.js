// What is being built: the tool, the selection and the floating pattern, and the commands that they turn into.

import { ApiError } from "../lib/api.js";
import { copyText } from "../lib/clipboard.js";
import { textFile } from "../lib/files.js";
import { Floating } from "./floating.js";
import { areaOf, boundsOf, extentOf, overlap } from "./geometry.js";

/** @import { Area, Position } from "../lib/camera.js" */
/** @import { Orientation, PasteMode } from "../lib/schemas.js" */
/** @import { Session } from "./session.js" */

/** @typedef {"draw" | "select" | "pan"} Tool */

const TOO_LARGE_TO_PASTE = 413;

/** @type {string | undefined} The last RLE that was copied. It outlives the view, and needs no permission to read. */
let copied;

export const lastCopied = () => copied;

export class Editor {
  /** @type {Tool} */
  tool = "draw";
  /** @type {PasteMode} */
  mode = "or";
  /** @type {Area | undefined} */
  selection;
  /** @type {Floating | undefined} */
  floating;
  /** @type {Position | undefined} The cell under the pointer, or the one picked with the keys. */
  cursor;
  hasDrawn = false;

  #pen = 1;
  #session;
  #confirmPast;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Promise<unknown>} Edits go one by one, since each starts from the selection that the last one left. */
  #queue = Promise.resolve();

  /**
   * @param {Session} session
   * @param {() => Promise<boolean>} confirmPast Asks whether to go on from the earlier generation that is on show.
   */
  constructor(session, confirmPast) {
    this.#session = session;
    this.#confirmPast = confirmPast;
  }

  /** The state that strokes and fills give. */
  get pen() {
    const { states } = this.#session;
    return states > 2 && this.#pen < states ? this.#pen : 1;
  }

  /**
   * Calls `listener` now and after every change.
   * @param {() => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }

  /** @param {number} state */
  choosePen(state) {
    this.#pen = state;
    this.changed();
  }

  /** @param {Tool} tool */
  chooseTool(tool) {
    this.tool = tool;
    this.floating = undefined;
    if (tool === "draw") this.selection = undefined;
    this.changed();
  }

  /** @param {Area | undefined} area */
  select(area) {
    this.selection = area && overlap(area, extentOf(this.#session.settings.grid));
    this.changed();
  }

  selectAll() {
    const { bounds } = this.#session.result;
    this.chooseTool("select");
    this.select(bounds ? areaOf(bounds) : undefined);
  }

  /** Drops the floating pattern, or else the selection. */
  cancel() {
    if (this.floating) this.floating = undefined;
    else this.selection = undefined;
    this.changed();
  }

  /** Whether the board on show may be edited. One from the past may, if the person agrees to go on from there. */
  async reachPresent() {
    if (this.#session.past === undefined) return true;
    if (!(await this.#confirmPast())) return false;
    await this.#session.continueFromPast();
    return true;
  }

  /**
   * Floats a pattern over the board. One that is too large for that is opened as a new game.
   * @param {string} text
   * @param {Position} centre
   */
  float(text, centre) {
    return this.#enqueue(async () => {
      try {
        this.floating = await Floating.of(text);
      } catch (error) {
        if (!(error instanceof ApiError) || error.status !== TOO_LARGE_TO_PASTE) throw error;
        return this.#session.open(textFile(text), { start: false });
      }
      this.floating.centreOn(centre);
      this.selection = undefined;
    });
  }

  /** Floats the selection's cells. The board keeps them until they are placed. */
  lift() {
    return this.#enqueue(async () => {
      this.floating = await this.#lifted();
    });
  }

  place() {
    return this.#enqueue(async () => {
      const { floating } = this;
      if (!floating || !(await this.reachPresent())) return;
      await this.#paste(floating);
      if (this.floating === floating) this.floating = undefined;
    });
  }

  /** Resolves once the edits given so far have been made. */
  async settled() {
    await this.#queue;
    await this.#session.settled();
  }

  /**
   * Turns the floating pattern, or else the selection where it is.
   * @param {Orientation} orientation
   */
  turn(orientation) {
    return this.#enqueue(async () => {
      if (this.floating) return this.floating.turn(orientation);
      if (!this.selection || !(await this.reachPresent())) return;
      const lifted = await this.#lifted();
      if (!lifted) return;
      lifted.turn(orientation);
      await this.#paste(lifted);
    });
  }

  async copy() {
    await copyText(this.#enqueue(() => this.#copySelection()));
  }

  async cut() {
    const cutting = this.#enqueue(async () => {
      await this.#stop();
      const text = await this.#copySelection();
      await this.#fill({ state: 0 });
      return text;
    });
    await copyText(cutting);
  }

  /** @param {{state: number} | {density: number}} filling */
  fill(filling) {
    return this.#enqueue(() => this.#fill(filling));
  }

  /** @param {{state: number} | {density: number}} filling */
  async #fill(filling) {
    const { selection } = this;
    if (!selection || !(await this.reachPresent())) return;
    await this.#session.command("fill", () => ({ ...boundsOf(selection), ...filling }));
  }

  async #copySelection() {
    copied = await this.#selectedRle();
    return copied;
  }

  async #selectedRle() {
    return (await this.#session.board({ format: "rle", ...this.selection })).text();
  }

  async #lifted() {
    const { selection } = this;
    if (!selection) return undefined;
    await this.#stop();
    return Floating.of(await this.#selectedRle(), selection);
  }

  /** Cells that are taken from one generation must not be cleared from a later one. */
  async #stop() {
    if (this.#session.isRunning) await this.#session.command("stop");
  }

  /** @param {Floating} floating */
  async #paste({ text, name, area, bounds, orientation, source }) {
    const session = this.#session;
    const isFirstPattern = !session.name && session.result.population === "0";
    const { x, y } = boundsOf(bounds);
    const how = source ? { clear: boundsOf(source) } : { mode: this.mode };
    await session.command("paste", () => ({ pattern: text, x, y, orientation, ...how }));
    if (source) return this.select(area);
    await session.suggestEndless(true);
    if (isFirstPattern && name) await session.rename(name);
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} edit
   */
  #enqueue(edit) {
    const result = this.#queue.then(edit).finally(() => this.changed());
    this.#queue = result.catch(() => {});
    return result;
  }
}
