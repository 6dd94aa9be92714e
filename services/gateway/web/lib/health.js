// One poll of `/system` for the whole page, and the banner that is shown during an outage.

import { isRetryable, json } from "./api.js";
import { fill, h, whenChanged } from "./dom.js";
import { capitalised } from "./format.js";
import { icon } from "./icons.js";
import { poll } from "./pacing.js";
import { describeError } from "./widgets.js";

/** @import { System } from "./schemas.js" */

const POLL_MS = 2_000;
/** A request that gets no answer in this time counts as a lost connection. */
const TIMEOUT_MS = 15_000;

const changes = new EventTarget();
/** @type {System | undefined} Undefined while the gateway does not answer. */
let latest;

/**
 * @param {(system: System | undefined) => void} listener
 * @param {AbortSignal} signal
 */
export function watchSystem(listener, signal) {
  changes.addEventListener("change", () => listener(latest), { signal });
  if (latest) listener(latest);
}

export function healthBanner() {
  const banner = h("div", { class: "banner", role: "status" });
  const show = whenChanged((/** @type {string[]} */ [headline, detail]) =>
    headline ? fill(banner, icon("warning"), h("strong", {}, headline), h("span", {}, detail)) : fill(banner),
  );
  const check = async () => {
    try {
      latest = /** @type {System} */ (await json("/system", { timeoutMs: TIMEOUT_MS }));
      show(latest.trouble ? [`${capitalised(latest.trouble)}.`, "Games wait, and go on when it is back."] : []);
    } catch (error) {
      latest = undefined;
      show(isRetryable(error) ? ["Connection lost.", "Reconnecting…"] : [describeError(error)]);
    }
    changes.dispatchEvent(new Event("change"));
  };
  poll(check, POLL_MS, new AbortController().signal);
  return banner;
}
