// The population over a run. Events give it as the game goes, and the server fills in what they skip.

import { json } from "../lib/api.js";
import { debounced } from "../lib/pacing.js";

/** @import { LifeEvent, Populations } from "../lib/schemas.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{generation: bigint, population: number}} Sample */

/** Past this, samples are thinned. It is several for each pixel of the chart. */
const MAX_SAMPLES = 2_000;
const COMPUTED_POINTS = 400;
/** A gap of more than a fiftieth of the run shows as a straight line, so the server is asked to fill it. */
const WIDEST_GAP_PART = 50n;
/** Long enough for a reopened game's events to arrive. */
const QUIET_MS = 300;

export class PopulationCurve {
  /** @type {Sample[]} */
  #recorded = [];
  /** @type {Sample[]} */
  #computed = [];
  #isComputedExactly = false;
  /** The event that `#computed` is up to date with. */
  #computedAt = -1;
  /** The range that was last asked for. It is not asked for again, even if the answer still has gaps. */
  #askedRange = "";
  #request = new AbortController();
  #session;

  /**
   * @param {Session} session
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(session, onChange, signal) {
    this.#session = session;
    const fillGaps = debounced(() => this.#fillGaps(signal).then(onChange), QUIET_MS, signal);
    session.watchEvents((event) => {
      this.#record(event);
      onChange();
    });
    session.watch(() => {
      if (session.isRunning) this.#request.abort();
      else fillGaps();
    });
  }

  /** From the start of the run to the present. */
  get samples() {
    const { result } = this.#session;
    const now = { generation: BigInt(result.generation), population: Number(result.population) };
    const computedTo = this.#computed.at(-1)?.generation ?? -1n;
    const known = [...this.#computed, ...this.#recorded.filter(({ generation }) => generation > computedTo)];
    const samples = [...known.filter(({ generation }) => generation < now.generation), now];
    if (!result.stats) return samples;
    const generation = now.generation - BigInt(result.stats.generations);
    const start = { generation, population: Number(result.stats.initialPopulation) };
    return samples.every((sample) => sample.generation > generation) ? [start, ...samples] : samples;
  }

  /** Whether every generation has been seen, by the run or by the server since. If not, the peak may be higher. */
  get isWhole() {
    const { settings, result } = this.#session;
    const countedFrom = BigInt(result.generation) - BigInt(result.stats?.generations ?? 0);
    const exactTo = this.#isComputedExactly ? this.#computed.at(-1)?.generation : undefined;
    return countedFrom <= (exactTo ?? BigInt(settings.firstGeneration));
  }

  /** @param {LifeEvent} event */
  #record(event) {
    // An undo may bring back another board altogether, and a rewind only goes back along this one.
    if (["RESET", "RANDOMIZE", "UNDO", "REDO"].includes(event.type)) this.#forgetAfter(-1n, event);
    if (event.type === "REWIND") this.#forgetAfter(BigInt(event.generation), event);
    if (!("generation" in event && "population" in event)) return;
    this.#recorded.push({ generation: BigInt(event.generation), population: Number(event.population) });
    if (this.#recorded.length > MAX_SAMPLES) this.#recorded = thinned(this.#recorded);
  }

  /** @type {(last: bigint, event: LifeEvent) => void} */
  #forgetAfter(last, { sequence }) {
    const isKept = (/** @type {Sample} */ { generation }) => generation <= last;
    this.#recorded = this.#recorded.filter(isKept);
    if (sequence <= this.#computedAt) return;
    this.#computed = this.#computed.filter(isKept);
    this.#askedRange = "";
  }

  /** @param {AbortSignal} viewSignal */
  async #fillGaps(viewSignal) {
    const { id, summary, settings, result, isRunning } = this.#session;
    const range = `${settings.firstGeneration} ${result.generation}`;
    if (!summary || isRunning || range === this.#askedRange || (this.isWhole && !this.#hasGaps())) return;
    this.#askedRange = range;
    this.#request.abort();
    this.#request = new AbortController();
    const signal = AbortSignal.any([viewSignal, this.#request.signal]);
    const asking = json(`/life/${id}/populations`, { query: { points: COMPUTED_POINTS }, signal });
    /** @type {Populations | undefined} Without it the chart is only coarser, which is not worth an error. */
    const answer = await asking.catch(() => undefined);
    // An old event from the backlog also clears `#askedRange`, but leaves the summary, and so the answer, as it is.
    const isStale = range !== this.#askedRange && summary !== this.#session.summary;
    if (!answer || isStale) return;
    this.#computed = answer.points.map(({ generation, peak }) => ({
      generation: BigInt(generation),
      population: Number(peak),
    }));
    this.#isComputedExactly = answer.exact;
    this.#computedAt = summary.sequence;
  }

  #hasGaps() {
    let last = BigInt(this.#session.settings.firstGeneration);
    const widest = (BigInt(this.#session.result.generation) - last) / WIDEST_GAP_PART + 1n;
    for (const { generation } of this.samples) {
      if (generation - last > widest) return true;
      last = generation;
    }
    return false;
  }
}

/**
 * About half as many, evenly spread, so that early generations keep as much detail as late ones. The highest of each
 * stretch is kept, and so the peak is.
 * @param {Sample[]} samples
 */
function thinned(samples) {
  const first = samples[0]?.generation ?? 0n;
  const spacing = ((samples.at(-1)?.generation ?? 0n) - first) / BigInt(MAX_SAMPLES / 2) + 1n;
  /** @type {Map<bigint, Sample>} */
  const highest = new Map();
  for (const sample of samples) {
    const stretch = (sample.generation - first) / spacing;
    if (sample.population >= (highest.get(stretch)?.population ?? 0)) highest.set(stretch, sample);
  }
  return [...highest.values()];
}
