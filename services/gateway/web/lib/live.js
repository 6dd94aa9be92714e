// Following a game: its summary, kept current, and its events, each once and in order, across lost connections.

import { ApiError, isRetryable, json, request } from "./api.js";
import { coalescedTask, RETRY_MS, sleep, visible } from "./pacing.js";

/** @import { GameEvent, Route, Summary } from "./types.js" */

/** The gateway sends a comment every 15 s, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;
const SUMMARY_EVERY_MS = 50;
/** A jump, or a wait for resources, records no events. So a running game's summary is read again after this long. */
const ACTIVITY_POLL_MS = 1_000;

/**
 * @template {Summary} Game
 * @template {GameEvent} EventType
 * @typedef {object} Follower
 * @property {Game["game"]} [game] A game of another kind is opened in its own view.
 * @property {number} [backlog] How many past events are wanted. None by default.
 * @property {(summary: Game) => void} onSummary Never given an older summary after a newer one.
 * @property {(summary: Game) => void} [onActivity] Given every summary that is not out of date, even one with no new
 *   event. That is about one a second, or more, while the game runs.
 * @property {(event: EventType) => void} [onEvent]
 */

/**
 * Follows a game until the view is left.
 * @template {Summary} Game
 * @template {GameEvent} EventType
 * @param {string} id
 * @param {Route} route
 * @param {Follower<Game, EventType>} follower
 * @returns {(summary: Game) => void} Takes a summary that came another way, such as the answer to a command.
 */
export function follow(id, { signal, fail, showName }, { game, backlog = 0, onSummary, onActivity, onEvent }) {
  let knownSequence = -1;
  let pollTimer = 0;
  signal.addEventListener("abort", () => clearTimeout(pollTimer));

  const accept = (/** @type {Game} */ summary) => {
    if (signal.aborted || summary.sequence < knownSequence) return;
    if (game && summary.game !== game) return location.replace(`#/${summary.game}/${id}`);
    showName(summary.name);
    const isFirst = knownSequence < 0;
    if (summary.sequence > knownSequence) {
      knownSequence = summary.sequence;
      onSummary(summary);
    }
    onActivity?.(summary);
    clearTimeout(pollTimer);
    if (summary.status === "running") pollTimer = setTimeout(refreshOnceVisible, ACTIVITY_POLL_MS);
    if (isFirst) listen(Math.max(knownSequence - backlog, -1)).catch(fail);
  };
  const refresh = coalescedTask(async () => accept(await json(`/games/${id}`, { signal })), {
    signal,
    onError: fail,
    everyMs: SUMMARY_EVERY_MS,
  });

  async function refreshOnceVisible() {
    await visible();
    refresh();
  }

  /** @param {number} after */
  async function listen(after) {
    let last = after;
    while (!signal.aborted) {
      await visible();
      try {
        for await (const data of stream(id, last, signal)) {
          /** @type {EventType} */
          const event = JSON.parse(data);
          last = event.sequence;
          onEvent?.(event);
          if (last > knownSequence) refresh();
        }
      } catch (error) {
        if (error instanceof ApiError ? !isRetryable(error) : !isBrokenStream(error)) throw error;
      }
      await sleep(RETRY_MS, signal);
    }
  }

  refresh();
  return accept;
}

/** @param {unknown} error */
const isBrokenStream = (error) => error instanceof TypeError || error instanceof DOMException;

/**
 * The data of server-sent events. `EventSource` cannot send a token. A hidden tab disconnects, since a browser has only
 * six connections to a host for all of its tabs.
 * @param {string} id
 * @param {number} after
 * @param {AbortSignal} viewSignal
 */
async function* stream(id, after, viewSignal) {
  const connection = new AbortController();
  const disconnect = () => connection.abort();
  const signal = AbortSignal.any([viewSignal, connection.signal]);
  document.addEventListener("visibilitychange", disconnect, { signal });
  let silenceTimer;
  try {
    const query = { follow: true, after: after < 0 ? undefined : after };
    const { body } = await request(`/games/${id}/events`, { query, accept: "text/event-stream", signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    while (reader) {
      clearTimeout(silenceTimer);
      silenceTimer = setTimeout(disconnect, SILENCE_MS);
      const { done, value } = await reader.read();
      if (done) return;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      yield* lines.filter((text) => text.startsWith("data:")).map((text) => text.slice("data:".length));
    }
  } finally {
    clearTimeout(silenceTimer);
    disconnect();
  }
}
