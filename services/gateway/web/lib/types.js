// What the API sends, as far as the page reads it, and what a view is given. Numbers that can pass 2^53 are strings.

/**
 * @typedef {object} Route
 * @property {string | undefined} id The game in the address.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the view is left.
 * @property {(id: string) => void} adopt Puts a new game in the address, and keeps the view.
 * @property {(error: unknown) => void} fail Replaces the view with the reason why it cannot be shown.
 */

/** @typedef {"running" | "paused" | "waiting" | "finished" | "failed"} Status */

/**
 * What a running game is doing between two events. It can change while the summary's sequence stays the same.
 * @typedef {object} Activity
 * @property {string} [waitingFor] A short phrase, such as "memory".
 * @property {{done: string, total: string, unit: string, perSecond?: number, workers?: {name: string}[]}} [progress]
 */

/**
 * @template Game, Settings, Result
 * @typedef {{gameId: string, game: Game, status: Status, reason?: string, sequence: number, hash: string,
 *   created: string, updated: string, settings: Settings, result: Result} & Activity} SummaryOf
 */
/** @typedef {LifeSummary | ThreeSummary | AliensSummary | StudySummary} Summary */
/** @typedef {{type: string, sequence: number, created: string, hash: string, previousHash: string}} GameEvent */

/** @typedef {{x: string, y: string, width: string, height: string}} Bounds */
/** @typedef {Bounds & {kind: "unbounded" | "plane" | "torus"}} Grid A side of 0 has no end. */
/**
 * @typedef {{kind: "extinction" | "still-life" | "limit"} | {kind: "oscillator", period: string}
 *   | {kind: "spaceship", period: string, dx: string, dy: string} | {kind: "settled", since: string}} Ending
 */
/**
 * @typedef {Record<"generations" | "initialPopulation" | "finalPopulation" | "peakPopulation" | "births" | "deaths"
 *   | "averageBirths" | "averageDeaths" | "averagePopulation" | "survivalRate" | "lastBirths" | "lastDeaths",
 *   string>} Stats
 */
/**
 * @typedef {{rule: string, grid: Grid, intervalMs: number, generations: string, firstGeneration: string,
 *   jumpingTo: string | null}} LifeSettings
 */
/** @typedef {{generation: string, population: string, bounds: Bounds | null, ending?: Ending, stats?: Stats}} Outcome */
/** @typedef {SummaryOf<"life", LifeSettings, Outcome>} LifeSummary */
/**
 * @typedef {GameEvent & {generation?: string, population?: string, start?: boolean, intervalMs?: number,
 *   reason?: string}} LifeEvent
 */
/**
 * @typedef {{sequence: number, generation: string, population: string, x: string, y: string, width: number,
 *   height: number, zoom: number, bits: string}} Viewport
 */
/** @typedef {{name: string, title: string, kind: string, description: string, rle: string}} BuiltIn */
/** @typedef {{apgcode: string, name: string | null, count: number}} ObjectCount */
/** @typedef {{kind: string, period?: number, lifespan?: number, objects: ObjectCount[], reason?: string}} Identity */

/** @typedef {"PLAYER_1" | "PLAYER_2"} Player */
/** @typedef {"auto" | "manual" | "asked"} Seat */
/**
 * @typedef {SummaryOf<"three", {player1: Seat, player2: Seat, intervalMs?: number},
 *   {start: number, value: number, moves: number, turn: Player | null, winner: Player | null}>} ThreeSummary
 */
/** @typedef {GameEvent & {player?: Player, previousMoveValue: number, moveValue: number}} ThreeEvent */

/**
 * @typedef {SummaryOf<"aliens",
 *   {aliens: number, rules: number, fightAt: number, maxMoves: number, seed: string, warnings: string[]},
 *   {cities: number, rounds: number, moves: number, destroyed: number, trapped: number, survivors: number,
 *   cancelled?: boolean}>} AliensSummary
 */
/** @typedef {{name: string, x: number, y: number, roads: (number | null)[]}} Place */
/** @typedef {{width: number, height: number, cities: Place[]}} Layout */
/** @typedef {{round: number, city: string, aliens: number[]}} Fight */
/** @typedef {{round: number, alien: number, from: string | null, to: string | null}} Move */

/** @typedef {CensusSummary | TrialsSummary} StudySummary */
/** @typedef {{done: number, total: number, cancelled?: boolean}} Extent All that a list of games has of a result. */
/** @typedef {GameEvent & {shards?: {plays: number, worker: string}[]}} StudyEvent */
/** @typedef {ObjectCount & {samples: number[]}} CensusObject */
/**
 * @typedef {SummaryOf<"census", {soups: number, seed: string, first: number, rule: string, symmetry: string},
 *   Extent & {totalObjects: number, objects: CensusObject[], unlistedObjects: number,
 *   unsettled: {index: number, kind: string}[], unsettledTotal: number,
 *   longest: {index: number, lifespan: number}[]}>} CensusSummary
 */
/** @typedef {Record<"mean" | "sd" | "min" | "p5" | "p95" | "max", number>} Spread */
/** @typedef {"destroyed" | "trapped" | "survivors" | "rounds"} Measure */
/** @typedef {{aliens: number, trials: number} & Record<Measure, Spread>} TrialPoint */
/**
 * @typedef {SummaryOf<"trials",
 *   {aliens?: number[], destroy?: string, trials: number, rules: number, fightAt: number, seed: string, cities: number,
 *   warnings: string[]},
 *   Extent & {points: TrialPoint[], needed?: number, neededBetween?: [number, number],
 *   outOfReach?: boolean}>} TrialsSummary
 */

/**
 * A rate is in messages a second, and null if it is not measured. `sentBy` and `takenBy` hold services, or "outside".
 * @typedef {{name: string, waiting: number, consumers: number, kind: "work" | "store" | "recent" | "feed" | "outside",
 *   game: string | null, description: string, sentBy: string[], takenBy: string[], bindings: string[],
 *   held: number | null, publishRate: number | null, deliveryRate: number | null}} Queue
 */
/**
 * @typedef {{version: string, bus: string, brokerUi: string | null, trouble: string | null,
 *   services: {name: string, replicas: number}[], gateways: number, games: {name: string, services: string[]}[],
 *   exchange: string, virtualHost: string | null, queues: Queue[], queuesLeftOut: number,
 *   ratesMissing: string | null}} System
 */

export {};
