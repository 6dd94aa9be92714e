// The dialog that reports on a run that has ended.

import { fill, h } from "../lib/dom.js";
import { capitalised, exact } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { button, describeError, openDialog, row } from "../lib/widgets.js";
import { describeEnding } from "./ending.js";
import { ashList, identityFacts } from "./identity.js";

/** @import { LifeResult } from "../lib/schemas.js" */
/** @import { Identifier } from "./identity.js" */

/** @type {(label: string, value: string) => HTMLElement} */
const entry = (label, value) =>
  h(
    "div",
    { class: "figure", "data-figure": label },
    h("dt", {}, label),
    h("dd", {}, h("span", { class: "value" }, value)),
  );

/**
 * @param {LifeResult} result
 * @param {{identify: Identifier, startRandom: () => void, keepRunning: () => void}} actions
 * @param {AbortSignal} signal
 */
export function showReport({ ending, stats, generation }, { identify, startRandom, keepRunning }, signal) {
  if (!ending || !stats) return undefined;
  const { title, explanation } = describeEnding(ending);
  // A run goes on for a while after it has settled, until it is sure.
  const overrun = ending.kind === "settled" ? BigInt(generation) - BigInt(ending.since) : 0n;
  const survived = BigInt(stats.generations) > overrun ? BigInt(stats.generations) - overrun : 0n;
  const caveat = overrun ? ` The totals run to generation ${exact(generation)}, when that became certain.` : "";

  const closing = (/** @type {() => void} */ action) => () => {
    dialog.close();
    action();
  };
  const done = button("Back to the board", { kind: "primary", onClick: () => dialog.close() });
  done.autofocus = true;
  const isDead = ending.kind === "extinction";
  const closed = new AbortController();
  const dialog = openDialog(
    { title, name: "report", signal },
    h("p", { class: "muted" }, explanation + caveat),
    h(
      "dl",
      { class: "headline" },
      entry("Generations survived", exact(survived)),
      entry("Survival rate", `${exact(100 * Number(stats.survivalRate))}%`),
    ),
    h(
      "dl",
      { class: "details" },
      entry("Initial population", exact(stats.initialPopulation)),
      entry("Final population", exact(stats.finalPopulation)),
      entry("Peak population", exact(stats.peakPopulation)),
      entry("Average population", exact(stats.averagePopulation)),
      entry("Total births", exact(stats.births)),
      entry("Total deaths", exact(stats.deaths)),
      entry("Births per generation", exact(stats.averageBirths)),
      entry("Deaths per generation", exact(stats.averageDeaths)),
    ),
    !isDead && outcome(identify, { withFacts: ending.kind === "limit" }, closed.signal),
    row(
      button("New random board", { icon: "dice", onClick: closing(startRandom) }),
      !isDead && button("Keep running", { icon: "play", onClick: closing(keepRunning) }),
      done,
    ),
  );
  dialog.addEventListener("close", () => closed.abort());
  return dialog;
}

/**
 * The ash. A run that has only reached its limit has not said what the pattern becomes, or when, so that is added.
 * @param {Identifier} identify
 * @param {{withFacts: boolean}} options
 * @param {AbortSignal} signal
 */
function outcome(identify, { withFacts }, signal) {
  const element = h("div", { class: "stack outcome" }, h("small", { role: "status" }, "Identifying…"));
  const onError = (/** @type {unknown} */ error) =>
    fill(element, h("small", {}, `Not identified: ${describeError(error)}`));
  const load = async () => {
    const finding = await identify(signal);
    const { objects, reason } = finding.identity;
    fill(
      element,
      withFacts && identityFacts(finding),
      reason && h("small", {}, capitalised(reason)),
      objects.length > 0 && ashList(finding.identity, onError, signal),
    );
  };
  coalescedTask(load, { signal, onError })();
  return element;
}
