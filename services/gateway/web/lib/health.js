// One poll of `/system` for the whole page, and the banner that tells of trouble until it has passed.

import { isPassing, json } from "./api.js";
import { fill, h, whenChanged } from "./dom.js";
import { capitalised } from "./format.js";
import { icon } from "./icons.js";
import { poll } from "./pacing.js";
import { describeError } from "./widgets.js";

/** @import { System } from "./types.js" */

const POLL_MS = 2_000;
/** A connection that swallows requests is as lost as one that refuses them. */
const PATIENCE_MS = 15_000;

const news = new EventTarget();
/** @type {System | undefined} Undefined while the gateway does not answer. */
let latest;

/**
 * @param {(system: System | undefined) => void} listener
 * @param {AbortSignal} signal
 */
export function watchSystem(listener, signal) {
  news.addEventListener("change", () => listener(latest), { signal });
  if (latest) listener(latest);
}

export function healthBanner() {
  const banner = h("div", { class: "banner", role: "status" });
  const show = whenChanged((/** @type {string[]} */ [headline, detail]) =>
    headline ? fill(banner, icon("warning"), h("strong", {}, headline), h("span", {}, detail)) : fill(banner),
  );
  const check = async () => {
    try {
      latest = /** @type {System} */ (await json("/system", { patienceMs: PATIENCE_MS }));
      show(latest.trouble ? [`${capitalised(latest.trouble)}.`, "Games wait, and go on when it is back."] : []);
    } catch (error) {
      latest = undefined;
      show(isPassing(error) ? ["Connection lost.", "Reconnecting…"] : [describeError(error)]);
    }
    news.dispatchEvent(new Event("change"));
  };
  poll(check, POLL_MS, new AbortController().signal);
  return banner;
}
