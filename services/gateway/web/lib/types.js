// What a view is given, and the page's narrower readings of the API's own types, which are in schemas.d.ts.

/** @import * as api from "./schemas.js" */

/**
 * @typedef {object} Route
 * @property {string | undefined} id The game in the address.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the view is left.
 * @property {(address: string) => void} setAddress Changes the address, and keeps the view.
 * @property {(id: string) => void} adopt Puts a new game in the address, and keeps the view.
 * @property {(name: string | null | undefined) => void} showName Puts a game's name in the browser's tab.
 * @property {(error: unknown) => void} fail Replaces the view with the reason why it cannot be shown.
 */

/** @typedef {Omit<api.TrialsSettings, "aliens" | "destroy"> & {aliens?: number[], destroy?: string}} WrittenTrials */
/** @typedef {Omit<api.TrialsSummary, "settings"> & {settings: WrittenTrials}} Trials The API reads more spellings. */
/** @typedef {api.CensusSummary | Trials} StudySummary */
/** @typedef {api.LifeSummary | api.ThreeSummary | api.AliensSummary | StudySummary} Summary Of a kind that is played. */
/** @typedef {api.CensusSummary & {result: api.CensusResult}} WholeCensus A list of games has only a brief result. */
/** @typedef {Trials & {result: api.TrialsResult}} WholeTrials */
/** @typedef {Pick<Summary, "progress" | "waitingFor">} Activity It can change while the sequence stays the same. */
/** @typedef {Exclude<keyof api.TrialPoint, "aliens" | "trials" | "seed">} Measure */

/** @typedef {Pick<api.LedgerEvent, "sequence" | "created" | "hash" | "previousHash"> & {type: string}} GameEvent */
/** @typedef {GameEvent & {shards?: api.ShardRecord[]}} StudyEvent */

export {};
