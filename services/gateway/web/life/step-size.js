// The controls for how many generations a step takes, and hyperspeed, which keeps doubling that.

import { h, whenChanged } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { button, checkbox, codeBox, typedIn } from "../lib/widgets.js";
import { DEFAULT_INTERVAL_MS } from "./session.js";

/** @import { errorLine } from "../lib/widgets.js" */
/** @import { Session } from "./session.js" */

/** Hyperspeed doubles the step after this many, so it slows by itself when steps begin to take long. */
const STEPS_BEFORE_DOUBLING = 16n;
/** Far enough for any pattern, and far from the end of the API's coordinates. */
const LARGEST_HYPERSPEED_STEP = 2n ** 64n;
const LARGEST_SPELT_OUT = 1_024n;

/** @param {bigint} size */
function spell(size) {
  const isPowerOfTwo = (size & (size - 1n)) === 0n;
  return isPowerOfTwo && size > LARGEST_SPELT_OUT ? `2^${size.toString(2).length - 1}` : exact(size);
}

/**
 * @param {Session} session
 * @param {ReturnType<typeof errorLine>} errors
 */
export function stepControls(session, errors) {
  const size = codeBox("1");
  size.ariaLabel = "Step size";
  /** @type {bigint | undefined} The generation at which hyperspeed last saw the step change. */
  let doubledAt;
  let isDoubling = false;

  const showSize = () => {
    size.value = spell(session.stepSize);
    size.title = `Generations in a step: ${exact(session.stepSize)}`;
  };
  /** @param {() => string} next Called after earlier commands, so that quick presses add up. */
  const change = async (next) => {
    // A run that is flat out takes no steps.
    const pace = () => (session.settings.intervalMs ? undefined : DEFAULT_INTERVAL_MS);
    await errors.attempt(() => session.change(async () => ({ stepSize: next(), intervalMs: pace() })));
    showSize();
  };
  const halveStep = () => change(() => `${session.stepSize / 2n || 1n}`);
  const doubleStep = () => change(() => `${session.stepSize * 2n}`);
  size.addEventListener("change", () => {
    const typed = typedIn(size) ?? "1";
    change(() => typed);
  });

  const hyperspeed = checkbox("Hyperspeed", (isChecked) => isChecked && doubleStep());
  hyperspeed.element.title = "Keep doubling the step size";
  async function accelerate() {
    const generation = BigInt(session.result.generation);
    if (doubledAt === undefined || generation < doubledAt || !session.isRunning) doubledAt = generation;
    const isDue = generation - doubledAt >= STEPS_BEFORE_DOUBLING * session.stepSize;
    if (!isDue || isDoubling || session.stepSize >= LARGEST_HYPERSPEED_STEP) return;
    isDoubling = true;
    await doubleStep();
    isDoubling = false;
    doubledAt = undefined;
  }

  const followSize = whenChanged(showSize);
  session.watch((before) => {
    followSize(`${session.stepSize}`);
    if (before?.settings.intervalMs && !session.settings.intervalMs) hyperspeed.input.checked = false;
    if (hyperspeed.input.checked) accelerate();
  });

  const stepper = h(
    "div",
    { class: "stepper" },
    button("Halve the step", { icon: "minus", kind: "bare", key: "{", onClick: halveStep }),
    size,
    button("Double the step", { icon: "plus", kind: "bare", key: "}", onClick: doubleStep }),
  );
  const element = h("div", { class: "field" }, h("span", {}, "Step size"), stepper);
  return { element, hyperspeed: hyperspeed.element, halveStep, doubleStep };
}
