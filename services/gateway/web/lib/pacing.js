// Waiting, and repeating work without piling it up.

import { isRetryable } from "./api.js";

export const RETRY_MS = 1_000;

/**
 * Resolves early when `signal` is aborted.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}

/** Resolves once the tab can be seen. */
export async function visible() {
  if (!document.hidden) return;
  await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

/**
 * Returns a function that requests a run of `task`. Runs never overlap, and all requests made during a run lead to one
 * more, so a slow server or browser skips states and never falls behind. A retryable error is retried.
 * @param {() => Promise<void>} task
 * @param {{signal: AbortSignal, onError: (error: unknown) => void, everyMs?: number}} options
 */
export function coalescedTask(task, { signal, onError, everyMs = 0 }) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      try {
        await Promise.all([task(), sleep(everyMs, signal)]);
      } catch (error) {
        if (isRetryable(error)) {
          wanted = true;
          await sleep(RETRY_MS, signal);
        } else if (!signal.aborted) onError(error);
      }
    }
    busy = false;
  };
}

/**
 * Runs `task` again and again while the tab can be seen.
 * @param {() => Promise<void>} task
 * @param {number} pauseMs
 * @param {AbortSignal} signal
 */
export async function poll(task, pauseMs, signal) {
  while (!signal.aborted) {
    await task();
    await sleep(pauseMs, signal);
    await visible();
  }
}

/**
 * Returns a function that schedules `draw` for the next frame. Several calls before that frame draw once.
 * @param {() => void} draw
 */
export function perFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

/**
 * Returns a function that runs `action` once it has not been called for a while.
 * @param {() => unknown} action
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export function debounced(action, milliseconds, signal) {
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  return () => {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(action, milliseconds);
  };
}
