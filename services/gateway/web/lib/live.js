// Following a game: its summary, kept current, and its events, each once and in order, across lost connections.

import { ApiError, isPassing, json, request } from "./api.js";
import { RETRY_MS, refresher, sleep, visible } from "./pacing.js";

/** @import { GameEvent, Route, Summary } from "./types.js" */

/** The gateway sends a comment every 15 s, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;
const SUMMARY_EVERY_MS = 50;

/**
 * @template {Summary} Game
 * @template {GameEvent} Happening
 * @typedef {object} Follower
 * @property {Game["game"]} [game] A game of another kind is opened in its own view.
 * @property {number} [backlog] How many past events are wanted. None by default.
 * @property {(summary: Game) => void} onSummary Never given an older summary after a newer one.
 * @property {(event: Happening) => void} [onEvent]
 */

/**
 * Follows a game until the view is left.
 * @template {Summary} Game
 * @template {GameEvent} Happening
 * @param {string} id
 * @param {Route} route
 * @param {Follower<Game, Happening>} follower
 * @returns {(summary: Game) => void} Takes a summary that came another way, such as the answer to a command.
 */
export function follow(id, { signal, fail }, { game, backlog = 0, onSummary, onEvent }) {
  let known = -1;
  const accept = (/** @type {Game} */ summary) => {
    if (signal.aborted || summary.sequence <= known) return;
    if (game && summary.game !== game) return location.replace(`#/${summary.game}/${id}`);
    const isFirst = known < 0;
    known = summary.sequence;
    onSummary(summary);
    if (isFirst) listen(Math.max(known - backlog, -1)).catch(fail);
  };
  const refresh = refresher(async () => accept(await json(`/games/${id}`, { signal })), {
    signal,
    onError: fail,
    everyMs: SUMMARY_EVERY_MS,
  });

  /** @param {number} after */
  async function listen(after) {
    let last = after;
    while (!signal.aborted) {
      await visible();
      try {
        for await (const data of stream(id, last, signal)) {
          /** @type {Happening} */
          const event = JSON.parse(data);
          last = event.sequence;
          onEvent?.(event);
          if (last > known) refresh();
        }
      } catch (error) {
        if (error instanceof ApiError ? !isPassing(error) : !isBrokenStream(error)) throw error;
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
 * The data of server-sent events. `EventSource` cannot send a token. A hidden tab hangs up, since a browser has only
 * six connections to a host for all of its tabs.
 * @param {string} id
 * @param {number} after
 * @param {AbortSignal} leaving
 */
async function* stream(id, after, leaving) {
  const line = new AbortController();
  const hangUp = () => line.abort();
  const signal = AbortSignal.any([leaving, line.signal]);
  document.addEventListener("visibilitychange", hangUp, { signal });
  let watchdog;
  try {
    const query = { follow: true, after: after < 0 ? undefined : after };
    const { body } = await request(`/games/${id}/events`, { query, accept: "text/event-stream", signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    while (reader) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
      const { done, value } = await reader.read();
      if (done) return;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      yield* lines.filter((text) => text.startsWith("data:")).map((text) => text.slice("data:".length));
    }
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}
