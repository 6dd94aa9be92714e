// What led to each event: a command, a move from outside, or a turn. The ledger records events and not messages, so
// this is worked out from the events, and where they leave it open, it says so.

/** @import { LifeEvent, LifeSummary, Player, ThreeEvent, ThreeSummary } from "../lib/schemas.js" */
/** @import { GameEvent, Summary } from "../lib/types.js" */

/**
 * @typedef {object} Cause
 * @property {"command" | "outside" | "turn" | "unsure" | "continued" | "ledger"} kind `continued`: no new message was
 *   needed. `ledger`: the ledger decided by itself.
 * @property {string} label
 * @property {string} [service] Who proposed the event. Absent if that is not known, or nobody did.
 */

const SERVICES = new Map([
  ["three", ["player1", "player2"]],
  ["life", ["life-worker"]],
  ["aliens", ["alien-sim"]],
  ["census", ["life-worker"]],
  ["trials", ["alien-sim"]],
]);

/**
 * In the order of their lanes. A game that the page does not know has no lanes of its own.
 * @param {string} game
 */
export const servicesOf = (game) => SERVICES.get(game) ?? [];

/**
 * @param {GameEvent[]} events A run of the chain, with no gaps.
 * @param {number} index Which of them.
 * @param {Summary} summary
 * @returns {Cause}
 */
export function causeOf(events, index, summary) {
  const type = events[index]?.type;
  if (type === "FAIL") return { kind: "ledger", label: "the turn failed" };
  if (type === "RETRY") return { kind: "command", label: "command: retry" };
  switch (summary.game) {
    case "three":
      return causeInThree(/** @type {ThreeEvent[]} */ (events), index, summary);
    case "life":
      return { ...causeInLife(/** @type {LifeEvent[]} */ (events), index, summary), service: "life-worker" };
    case "aliens":
    case "census":
    case "trials":
      return { ...causeInJob(events, index), service: servicesOf(summary.game)[0] };
    default:
      return { kind: "unsure", label: "a command or a turn" };
  }
}

/**
 * The events of one proposal share their time.
 * @type {(one: GameEvent | undefined, other: GameEvent | undefined) => boolean}
 */
const atSameTime = (one, other) => !!one && one.created === other?.created;

/** @param {Player | undefined} player */
const serviceOf = (player) => (player === "PLAYER_2" ? "player2" : "player1");

/**
 * @param {ThreeEvent[]} events
 * @param {number} index
 * @param {ThreeSummary} summary
 * @returns {Cause}
 */
function causeInThree(events, index, summary) {
  const [before, event, after] = [events[index - 1], events[index], events[index + 1]];
  const seatOf = (/** @type {ThreeEvent | undefined} */ move) => summary.settings[serviceOf(move?.player)];
  const service = serviceOf(event?.player);
  // A move that is posted to the opponent's service is recorded together with that service's reply.
  const isAnsweredAtOnce = atSameTime(event, after) && seatOf(after) === "asked";
  /** @type {Cause} */
  const posted = { kind: "outside", label: "a posted move", service: serviceOf(after?.player) };

  if (event?.sequence === 0) {
    if (isAnsweredAtOnce) return posted;
    if (event.type === "START_GAME") return { kind: "command", label: "command: create", service };
    return { kind: "outside", label: "a posted move" };
  }
  if (seatOf(event) === "auto") {
    const mayBeReply = atSameTime(before, event) && seatOf(before) === "asked";
    return mayBeReply
      ? { kind: "unsure", label: "turn, or a reply", service }
      : { kind: "turn", label: "turn", service };
  }
  if (seatOf(event) === "manual") {
    // From a start of 1 there is nothing to choose.
    const isForced = event?.previousMoveValue === 1;
    return isForced
      ? { kind: "continued", label: "same command", service: "player1" }
      : { kind: "outside", label: "a person's move", service: "player1" };
  }
  if (atSameTime(before, event) && causeInThree(events, index - 1, summary).kind === "outside") {
    return { kind: "continued", label: "its reply", service };
  }
  // Either player's service may have taken it, and the chain does not say which.
  return isAnsweredAtOnce ? posted : { kind: "outside", label: "a program's move or request" };
}

/**
 * An invasion or a study is one long turn, which records its progress.
 * @param {GameEvent[]} events
 * @param {number} index
 * @returns {Cause}
 */
function causeInJob(events, index) {
  const event = /** @type {GameEvent & {cancelled?: boolean}} */ (events[index]);
  if (event.type === "START_GAME") return { kind: "command", label: "command: create" };
  if (event.cancelled) return { kind: "command", label: "command: cancel" };
  if (events[index - 1]?.type === "ROUNDS") return { kind: "continued", label: "the job goes on" };
  if (events[index - 1]?.type === "PROGRESS") return { kind: "continued", label: "the study goes on" };
  return { kind: "turn", label: "turn" };
}

/** @type {Record<string, string | undefined>} By the type of event that each gives. */
const LIFE_COMMANDS = {
  START_GAME: "create",
  START: "start",
  STOP: "stop",
  CELLS: "edit cells",
  PASTE: "paste",
  FILL: "fill",
  UNDO: "undo",
  REDO: "redo",
  REWIND: "rewind",
  CHANGE: "change",
  RESET: "reset",
  RANDOMIZE: "randomize",
  JUMP: "jump",
};
/** The events after which a game runs if it ran before. */
const STATUS_KEEPERS = ["GENERATION", "CELLS", "PASTE", "FILL", "CHANGE"];

/**
 * @param {LifeEvent[]} events
 * @param {number} index
 * @param {LifeSummary} summary
 * @returns {Cause}
 */
function causeInLife(events, index, summary) {
  const [before, event, after] = [events[index - 1], /** @type {LifeEvent} */ (events[index]), events[index + 1]];
  if (event.type === "STOP" && event.reason) return { kind: "continued", label: "pauses by itself" };
  const command = LIFE_COMMANDS[event.type];
  if (command) return { kind: "command", label: `command: ${command}` };
  if (event.type === "JUMPED") return { kind: "turn", label: "turn" };

  // A generation comes from a turn or from `step`, which may start and stop the game in the same proposal.
  const wasRunning = wasRunningBefore(events, index, summary);
  if (wasRunning === false) return { kind: "command", label: "command: step" };
  const mayBeStep =
    (before?.type === "START" && atSameTime(before, event)) ||
    (after?.type === "STOP" && !after.reason && atSameTime(event, after));
  if (!wasRunning || mayBeStep) return { kind: "unsure", label: "turn, or a step" };
  const isFlatOut = intervalBefore(events, index, summary) === 0;
  if (isFlatOut && before?.type === "GENERATION") return { kind: "continued", label: "the job goes on" };
  return { kind: "turn", label: "turn" };
}

/**
 * @param {LifeEvent[]} events
 * @param {number} index
 * @param {LifeSummary} summary
 * @returns {boolean | undefined} Undefined if these events do not tell.
 */
function wasRunningBefore(events, index, summary) {
  const isTelling = (/** @type {LifeEvent} */ { type }) => !STATUS_KEEPERS.includes(type);
  const earlier = events.slice(0, index).findLast(isTelling);
  // The first event of release 0.1.0 does not say.
  if (earlier?.type === "START_GAME" && earlier.start !== undefined) return earlier.start;
  if (earlier && !["START_GAME", "RANDOMIZE"].includes(earlier.type)) {
    return ["START", "JUMP", "RETRY"].includes(earlier.type);
  }
  const later = events.slice(index).find(isTelling);
  if (later?.type === "START") return false;
  if (later) return ["STOP", "FAIL"].includes(later.type) ? true : undefined;
  return events.at(-1)?.sequence === summary.sequence ? summary.status === "running" : undefined;
}

/**
 * @param {LifeEvent[]} events
 * @param {number} index
 * @param {LifeSummary} summary
 * @returns {number | undefined} Undefined if these events do not tell.
 */
function intervalBefore(events, index, summary) {
  const intervalOf = (/** @type {LifeEvent} */ event) => ("intervalMs" in event ? event.intervalMs : null) ?? undefined;
  const setsInterval = (/** @type {LifeEvent} */ event) => intervalOf(event) !== undefined;
  const earlier = events.slice(0, index).findLast(setsInterval);
  if (earlier) return intervalOf(earlier);
  const isStillInForce = events.at(-1)?.sequence === summary.sequence && !events.some(setsInterval);
  return isStillInForce ? summary.settings.intervalMs : undefined;
}
