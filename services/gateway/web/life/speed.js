// The controls for a run's speed: a slider, a box, and flat out.

import { h, whenChanged } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { checkbox } from "../lib/widgets.js";

/** @import { errorLine } from "../lib/widgets.js" */
/** @import { Session } from "./session.js" */

const FASTEST_MS = 10;
const SLOWEST_MS = 6_000;
const SPEED_STOPS = 100;
/** Each change of speed is an event in the chain, so a drag of the slider makes only a few. */
const SPEED_CHANGE_EVERY_MS = 200;
/** The slider is logarithmic, and faster to the right. */
const SPAN = Math.log(SLOWEST_MS / FASTEST_MS);

/** @param {number} stop */
const msAt = (stop) => Math.round(Number((SLOWEST_MS / Math.exp((SPAN * stop) / SPEED_STOPS)).toPrecision(2)));
/** @param {number} ms */
const rateOf = (ms) => Number((1000 / ms).toPrecision(2));

/**
 * @param {Session} session
 * @param {ReturnType<typeof errorLine>} errors
 * @param {AbortSignal} signal
 */
export function speedControls(session, errors, signal) {
  const slider = h("input", { type: "range", min: 0, max: SPEED_STOPS, "aria-label": "Speed" });
  const rate = h("input", { type: "number", min: 0, step: "any", required: true, "aria-label": "Steps a second" });
  const unit = h("small");
  const flatOut = checkbox("Flat out", (isChecked) => setSpeed(isChecked ? 0 : msAt(slider.valueAsNumber)));
  flatOut.element.title = "Every generation, as fast as it can go";

  const showSpeed = (/** @type {number} */ ms) => {
    flatOut.input.checked = ms === 0;
    rate.placeholder = ms ? "" : "Most";
    rate.value = ms ? `${rateOf(ms)}` : "";
    if (!ms) return;
    slider.ariaValueText = `${rateOf(ms)} steps a second`;
    if (msAt(slider.valueAsNumber) !== ms) slider.value = `${(SPEED_STOPS * Math.log(SLOWEST_MS / ms)) / SPAN}`;
  };
  /** @type {number | undefined} A speed that is being sent. Until it is confirmed, the game's speed is not shown. */
  let pendingSpeed;
  const sendSpeed = coalescedTask(
    async () => {
      const intervalMs = pendingSpeed;
      await errors.attempt(() => session.change({ intervalMs }));
      if (pendingSpeed !== intervalMs) return;
      pendingSpeed = undefined;
      showSpeed(session.settings.intervalMs);
    },
    { signal, onError: errors.show, everyMs: SPEED_CHANGE_EVERY_MS },
  );
  /** @param {number} ms */
  function setSpeed(ms) {
    pendingSpeed = ms;
    showSpeed(ms);
    sendSpeed();
  }
  slider.addEventListener("input", () => setSpeed(msAt(slider.valueAsNumber)));
  rate.addEventListener("change", () => {
    if (rate.reportValidity()) setSpeed(clamp(Math.round(1000 / rate.valueAsNumber), FASTEST_MS, SLOWEST_MS));
  });

  const followSpeed = whenChanged((/** @type {number} */ ms) => {
    if (pendingSpeed === undefined) showSpeed(ms);
  });
  session.watch(() => {
    followSpeed(session.settings.intervalMs);
    unit.textContent = session.stepSize > 1n ? " steps a second" : " generations a second";
  });

  const element = h(
    "div",
    { class: "field" },
    h("span", {}, "Speed", unit),
    h("div", { class: "speed" }, slider, rate),
  );
  return { element, flatOut: flatOut.element };
}
