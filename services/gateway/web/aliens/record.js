// What has been fetched of one invasion: its layout and fights, which are kept, and its moves, a round at a time.

import { json } from "../lib/api.js";
import { World } from "./world.js";

/** @import { AlienMove as Move, AliensSummary, Fight } from "../lib/schemas.js" */
/** @import { AlienMove } from "./paint.js" */

/** A layout takes about 70 bytes a city, and past this a city has no pixel of its own. */
export const MAX_CITIES = 250_000;
/** Their moves are fetched for every round that is shown. */
export const MAX_ALIENS = 20_000;
/** The server finds a round's moves by playing all those before it again, which past this is a noticeable wait. */
export const MAX_MOVES = 10_000_000;
const FIGHTS_PAGE = 100_000;
/** The slider stops at each of the first rounds, and after this many in steps of 10%, since most cities fall early. */
const SINGLE_ROUNDS = 20;

export class InvasionRecord {
  /** @type {World | undefined} Undefined for a map that is too large to draw. */
  world;
  /** @type {Fight[]} */
  fights = [];
  /** The rounds worth showing, from -1, which is before the landing. */
  stops = [-1];
  /** @type {number[]} For each fight, the aliens that have died in fights up to it. */
  #killed = [];
  #aliens = 0;
  #moves = 0;
  #path;
  #signal;

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  constructor(id, signal) {
    this.#path = `/aliens/${id}`;
    this.#signal = signal;
  }

  /** @param {AliensSummary} summary */
  async catchUp({ sequence, settings, result }) {
    const signal = this.#signal;
    if (result.cities <= MAX_CITIES) this.world ??= new World(await json(`${this.#path}/layout`, { signal }));
    while (this.fights.length < Math.min(result.destroyed, MAX_CITIES)) {
      /** @type {Fight[]} */
      const page = await json(`${this.#path}/fights`, {
        query: { offset: this.fights.length, limit: FIGHTS_PAGE },
        signal,
      });
      if (!page.length) break;
      for (const fight of page) this.#killed.push((this.#killed.at(-1) ?? 0) + fight.aliens.length);
      this.fights = this.fights.concat(page);
      this.world?.record(page);
    }
    this.#aliens = settings.aliens;
    this.#moves = result.moves;
    this.stops = [-1];
    // After the last fight the survivors only wander, often for thousands of rounds, so the replay goes to the end.
    const hasEveryFight = this.fights.length === result.destroyed;
    const lastFight = hasEveryFight ? (this.fights.at(-1)?.round ?? 0) : result.rounds;
    for (let round = 0; round < lastFight; round += round < SINGLE_ROUNDS ? 1 : Math.ceil(round / 10))
      this.stops.push(round);
    if (lastFight < result.rounds) this.stops.push(lastFight);
    if (sequence > 0) this.stops.push(result.rounds);
  }

  /**
   * How many fights there had been by the end of a round.
   * @param {number} round
   */
  fightsBy(round) {
    return this.fights.findLastIndex((fight) => fight.round <= round) + 1;
  }

  /**
   * The aliens that took a road in a round, and how many of them lived through it. Undefined past a limit.
   * @param {number} round
   * @returns {Promise<{alienMoves: AlienMove[], alive: number} | undefined>}
   */
  async movesIn(round) {
    const { world } = this;
    if (round < 0) return { alienMoves: [], alive: this.#aliens };
    const limit = this.#aliens - (this.#killed[this.fightsBy(round - 1) - 1] ?? 0);
    if (!world || limit > MAX_ALIENS || Math.min(this.#moves, this.#aliens * round) > MAX_MOVES) return undefined;
    /** @type {Move[]} */
    const moves = limit ? await json(`${this.#path}/moves`, { query: { round, limit }, signal: this.#signal }) : [];
    const alienMoves = moves.flatMap((move) => {
      const to = move.round === round && move.to !== null ? world.byName.get(move.to) : undefined;
      return to ? { from: move.from === null ? undefined : world.byName.get(move.from), to } : [];
    });
    return { alienMoves, alive: alienMoves.filter(({ to }) => to.fight?.round !== round).length };
  }
}
