// One game of Life as the page knows it. The game is created by the first command, so just opening the page records nothing.

import { file, json } from "../lib/api.js";
import { openCreatedGame } from "../lib/game.js";
import { follow } from "../lib/live.js";

/** @import { Activity, LifeEvent, LifeSettings, LifeSummary, Outcome, Route } from "../lib/types.js" */

/** How far back the population chart of a reopened game reaches. */
const BACKLOG_EVENTS = 5_000;
/** A pace at which a pattern's changes can be followed. */
const DEFAULT_INTERVAL_MS = 50;

export class Session {
  /** @type {LifeSummary | undefined} Undefined until there is a game. */
  summary;
  /** @type {LifeSettings} */
  settings = {
    rule: "B3/S23:P160,90",
    grid: { kind: "plane", x: "-80", y: "-45", width: "160", height: "90" },
    intervalMs: DEFAULT_INTERVAL_MS,
    generations: "0",
    firstGeneration: "0",
    jumpingTo: null,
  };
  /** @type {Outcome} */
  result = { generation: "0", population: "0", bounds: null };
  /** @type {bigint | undefined} The earlier generation that is being looked at. */
  past;
  /** @type {string | undefined} */
  id;
  /** @type {(event: LifeEvent) => void} */
  onEvent = () => {};
  /** @type {Activity} */
  activity = {};
  /** Called when `activity` has been read again. It is apart from `watch`, whose listeners fetch the board. */
  onActivity = () => {};

  #route;
  /** @type {((before: LifeSummary | undefined) => void)[]} */
  #listeners = [];
  /** @type {Promise<unknown>} Commands go one by one, so that Start never overtakes the cells drawn before it. */
  #queue = Promise.resolve();
  /** @type {(summary: LifeSummary) => void} */
  #accept = () => {};

  /** @param {Route} route */
  constructor(route) {
    this.#route = route;
    if (route.id) this.#follow(route.id);
  }

  get isRunning() {
    return this.summary?.status === "running";
  }

  /** The displayed generation. */
  get generation() {
    return this.past ?? BigInt(this.result.generation);
  }

  /**
   * Calls `listener` now and after every change, with the summary from before it.
   * @param {(before: LifeSummary | undefined) => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.summary);
  }

  /**
   * Shows an earlier generation, or without one, the present.
   * @param {bigint} [generation]
   */
  lookAt(generation) {
    this.past = generation;
    this.#changed(this.summary);
  }

  /**
   * @param {"start" | "stop" | "step" | "reset" | "randomize" | "cells" | "jump"} name
   * @param {() => object} [body] Called when the command is about to be sent, after those before it.
   */
  command(name, body = () => ({})) {
    return this.#send((id) => json(`/life/${id}/${name}`, { body: body() }));
  }

  /** @param {{intervalMs?: number, generations?: string, rule?: string}} changes */
  async change(changes) {
    if (!this.id && Object.keys(changes).join() === "intervalMs") {
      Object.assign(this.settings, changes);
      this.#changed(undefined);
    } else await this.#send((id) => json(`/life/${id}`, { method: "PATCH", body: changes }));
  }

  /**
   * Leaves for a new game with this one's pace and limit.
   * @param {Blob} pattern A pattern file, or the name of a built-in pattern.
   * @param {{start: boolean}} options `start` says whether the new game runs at once.
   */
  async open(pattern, { start }) {
    const { intervalMs, generations } = this.settings;
    /** @type {LifeSummary} */
    const created = await json("/life", { query: { intervalMs, generations, start }, body: pattern });
    // The old game is stopped, since nobody will be watching it.
    if (this.isRunning) await this.command("stop");
    openCreatedGame(created);
  }

  /**
   * Goes on from the displayed generation. A chain is never rewritten, so that is a new game.
   * @param {{start: boolean}} options `start` says whether the new game runs at once.
   */
  async branch(options) {
    await this.open(await this.board({ format: "mc" }), options);
  }

  /**
   * The displayed generation, as a file.
   * @param {Record<string, string | number>} query
   */
  async board(query) {
    await this.#queue;
    return file(`/life/${this.id}/board`, { query: { ...query, generation: this.past } });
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
    const summary = await json("/life", { body: { random: "1x1", density: 0, rule, intervalMs, start: false } });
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
      onEvent: (/** @type {LifeEvent} */ event) => this.onEvent(event),
      onActivity: (/** @type {LifeSummary} */ { progress, waitingFor }) => {
        this.activity = { progress, waitingFor };
        this.onActivity();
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
