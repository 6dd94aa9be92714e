// Waiting, and repeating work without piling it up.

import { isPassing } from "./api.js";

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
 * Gives a function that asks for `task` to run. It runs once at a time, and once more if it was asked for meanwhile,
 * so a slow server or browser skips states and never falls behind. An outage is waited out.
 * @param {() => Promise<void>} task
 * @param {{signal: AbortSignal, onError: (error: unknown) => void, everyMs?: number}} options
 */
export function refresher(task, { signal, onError, everyMs = 0 }) {
  let [wanted, busy] = [false, false];
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      try {
        await Promise.all([task(), sleep(everyMs, signal)]);
      } catch (error) {
        if (isPassing(error)) {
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
 * Gives a function that has `draw` run before the next frame, once however often it is asked.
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
