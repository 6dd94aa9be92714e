// One game of Life as the page knows it. The first command creates the game, so just opening the page records nothing.

import { file, json } from "../lib/api.js";
import { openCreatedGame } from "../lib/game.js";
import { follow } from "../lib/live.js";
import { gameNameOf } from "../lib/name.js";
import { LIFE } from "./rules.js";

/** @import { LifeChanges, LifeEvent, LifeResult, LifeSettings, LifeSummary } from "../lib/schemas.js" */
/** @import { Activity, Route } from "../lib/types.js" */

/**
 * @typedef {"start" | "stop" | "step" | "jump" | "reset" | "randomize" | "cells" | "paste" | "fill" | "undo" | "redo"
 *   | "rewind"} Command
 */

/** How far back the events of a reopened game are read. */
const BACKLOG_EVENTS = 5_000;
/** A pace at which a pattern's changes can be followed. */
export const DEFAULT_INTERVAL_MS = 50;
const EMPTY_PATTERN = "x = 0, y = 0\n!\n";
const DESKTOP_GRID = { width: 160, height: 90 };
/** Upright, with cells that a finger can hit. */
const PHONE_GRID = { width: 48, height: 72 };
/** @type {LifeSettings["grid"]} */
const UNBOUNDED = { kind: "unbounded", x: "0", y: "0", width: "0", height: "0" };

/** @returns {LifeSettings} */
function firstSettings() {
  const isPhone = matchMedia("(width < 46rem) and (orientation: portrait)").matches;
  const { width, height } = isPhone ? PHONE_GRID : DESKTOP_GRID;
  return {
    rule: `${LIFE}:P${width},${height}`,
    grid: { kind: "plane", x: `${-width / 2}`, y: `${-height / 2}`, width: `${width}`, height: `${height}` },
    states: 2,
    colors: null,
    warnings: [],
    intervalMs: DEFAULT_INTERVAL_MS,
    stepSize: "1",
    endless: false,
    generations: "0",
    firstGeneration: "0",
    jumpingTo: null,
    canUndo: false,
    canRedo: false,
  };
}

export class Session {
  /** @type {LifeSummary | undefined} Undefined until there is a game. */
  summary;
  settings = firstSettings();
  /** @type {LifeResult} */
  result = { generation: "0", population: "0", rule: this.settings.rule, bounds: null };
  /** @type {bigint | undefined} The earlier generation that is being looked at. */
  past;
  /** @type {string | undefined} */
  id;
  name = "";
  /** @type {Activity} */
  activity = {};

  #route;
  /** @type {((before: LifeSummary | undefined) => void)[]} */
  #listeners = [];
  /** @type {((event: LifeEvent) => void)[]} */
  #eventListeners = [];
  /** @type {(() => void)[]} */
  #activityListeners = [];
  /** @type {Promise<unknown>} Commands go one by one, so that Start never overtakes the cells drawn before it. */
  #queue = Promise.resolve();
  /** @type {(summary: LifeSummary) => void} */
  #accept = () => {};
  #hasChosenEndless = false;

  /**
   * @param {Route} route
   * @param {bigint} [past]
   */
  constructor(route, past) {
    this.#route = route;
    if (!route.id) return;
    this.past = past;
    this.#follow(route.id);
  }

  get isLoading() {
    return this.id !== undefined && !this.summary;
  }

  get isRunning() {
    return this.summary?.status === "running";
  }

  /** The displayed generation. */
  get generation() {
    return this.past ?? BigInt(this.result.generation);
  }

  get states() {
    return this.settings.states ?? 2;
  }

  get stepSize() {
    return BigInt(this.settings.stepSize ?? 1);
  }

  /**
   * Calls `listener` now and after every change, with the summary from before it.
   * @param {(before: LifeSummary | undefined) => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.summary);
  }

  /** @param {(event: LifeEvent) => void} listener */
  watchEvents(listener) {
    this.#eventListeners.push(listener);
  }

  /**
   * Calls `listener` when `activity` and `name` have been read again. They change without an event.
   * @param {() => void} listener
   */
  watchActivity(listener) {
    this.#activityListeners.push(listener);
  }

  /**
   * Shows an earlier generation, or without one, the present.
   * @param {bigint} [generation]
   */
  lookAt(generation) {
    this.past = generation;
    this.#changed(this.summary);
  }

  /** Resolves once the commands given so far have been answered. */
  async settled() {
    await this.#queue;
  }

  /**
   * @param {Command} name
   * @param {() => object} [body] Called when the command is about to be sent, after those before it.
   */
  command(name, body = () => ({})) {
    return this.#send((id) => json(`/life/${id}/${name}`, { body: body() }));
  }

  /** @param {LifeChanges | (() => Promise<LifeChanges>)} changes A function is called after earlier commands. */
  async change(changes) {
    // A change of speed alone does not create the game.
    if (!this.id && Object.keys(changes).join() === "intervalMs") {
      Object.assign(this.settings, changes);
      this.#changed(undefined);
      return;
    }
    await this.#send(async (id) => {
      const body = typeof changes === "function" ? await changes() : changes;
      return json(`/life/${id}`, { method: "PATCH", body });
    });
  }

  /**
   * The person's own choice of whether to play on past dead ends.
   * @param {boolean} endless
   */
  async chooseEndless(endless) {
    this.#hasChosenEndless = true;
    await this.change({ endless });
  }

  /**
   * What suits a new board, unless the person has chosen: a known pattern plays on, and soup stops at its dead end.
   * @param {boolean} endless
   */
  async suggestEndless(endless) {
    if (!this.#hasChosenEndless && endless !== !!this.settings.endless) await this.change({ endless });
  }

  /**
   * Whether the game, if it has yet to be created, is to have no edges for gliders to hit.
   * @param {boolean} isUnbounded
   */
  suggestUnbounded(isUnbounded) {
    if (this.id || isUnbounded === (this.settings.grid.kind === "unbounded")) return;
    const { rule, grid } = isUnbounded ? { rule: LIFE, grid: UNBOUNDED } : firstSettings();
    this.settings = { ...this.settings, rule, grid };
    this.#changed(undefined);
  }

  /** @param {string} name */
  async rename(name) {
    await this.#send((id) => json(`/games/${id}`, { method: "PATCH", body: { name } }));
  }

  /** Makes the displayed generation the present. Undo brings back what came after it. */
  async continueFromPast() {
    const generation = `${this.generation}`;
    await this.command("rewind", () => ({ generation }));
    this.lookAt();
  }

  /**
   * Leaves for a new game.
   * @param {Blob} pattern A pattern file, or the name of a built-in pattern.
   * @param {{start: boolean}} options `start` says whether the new game runs at once.
   */
  async open(pattern, { start }) {
    const created = await this.createFrom(pattern, { start });
    // The old game is stopped, since nobody will be watching it.
    if (this.isRunning) await this.command("stop");
    openCreatedGame(created);
  }

  /**
   * Makes another game, with this one's pace and limit, which plays on past dead ends.
   * @param {Blob} pattern
   * @param {{start: boolean}} options
   * @returns {Promise<LifeSummary>}
   */
  async createFrom(pattern, { start }) {
    const { intervalMs, generations } = this.settings;
    /** @type {LifeSummary} */
    const created = await json("/life", { query: { intervalMs, generations, start, endless: true }, body: pattern });
    if (created.name || !(pattern instanceof File)) return created;
    return json(`/games/${created.gameId}`, { method: "PATCH", body: { name: gameNameOf(pattern) } });
  }

  /**
   * The displayed generation, as a file.
   * @param {Record<string, string | number | bigint | undefined>} query
   * @param {AbortSignal} [signal]
   */
  async board(query, signal) {
    await this.#queue;
    if (!this.id) throw new Error("the board is empty");
    return file(`/life/${this.id}/board`, { query: { generation: this.past, ...query }, signal });
  }

  /** @param {(id: string) => Promise<LifeSummary>} send */
  #send(send) {
    const answer = this.#queue.then(async () => {
      const summary = await send(this.id ?? (await this.#create()));
      this.#accept(summary);
      return summary;
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  async #create() {
    const { rule, intervalMs } = this.settings;
    /** @type {LifeSummary} */
    const summary = await json("/life", { body: { pattern: EMPTY_PATTERN, rule, intervalMs, start: false } });
    this.#route.adopt(summary.gameId);
    this.#follow(summary.gameId);
    this.#accept(summary);
    return summary.gameId;
  }

  /** @param {string} id */
  #follow(id) {
    this.id = id;
    this.#accept = follow(id, this.#route, {
      game: "life",
      backlog: BACKLOG_EVENTS,
      onEvent: (/** @type {LifeEvent} */ event) => {
        for (const listener of this.#eventListeners) listener(event);
      },
      onActivity: (/** @type {LifeSummary} */ { progress, waitingFor, name }) => {
        this.activity = { progress, waitingFor };
        this.name = name ?? "";
        for (const listener of this.#activityListeners) listener();
      },
      onSummary: (/** @type {LifeSummary} */ summary) => {
        const before = this.summary;
        this.summary = summary;
        this.settings = summary.settings;
        this.result = summary.result;
        this.#changed(before);
      },
    });
  }

  /** @param {LifeSummary | undefined} before */
  #changed(before) {
    const first = BigInt(this.settings.firstGeneration);
    if (this.past !== undefined && this.past < first) this.past = first;
    if (this.past !== undefined && this.past >= BigInt(this.result.generation)) this.past = undefined;
    for (const listener of this.#listeners) listener(before);
  }
}
