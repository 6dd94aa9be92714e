// Where a game of Life stands: its counters, and the line over the board about a jump, a wait, the past or an ending.

import { fill, h, whenChanged } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { withActivity } from "../lib/game.js";
import { button, figure } from "../lib/widgets.js";
import { describeEnding } from "./ending.js";

/** @import { Frame } from "./frame.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function counters(session) {
  const generation = figure("Generation");
  const population = figure("Population");
  const births = figure("Births");
  const deaths = figure("Deaths");
  session.watch(() => {
    const { result, past } = session;
    if (past !== undefined) {
      generation.set(past, `of ${exact(result.generation)}`);
      births.set(undefined);
      deaths.set(undefined);
      return;
    }
    generation.set(result.generation);
    population.set(result.population);
    // Jumps and long steps do not count births and deaths.
    const uncounted = result.generation === session.settings.firstGeneration ? 0 : undefined;
    births.set(result.stats?.births ?? uncounted, result.stats ? `+${exact(result.stats.lastBirths)}` : "");
    deaths.set(result.stats?.deaths ?? uncounted, result.stats ? `+${exact(result.stats.lastDeaths)}` : "");
  });
  return {
    element: h("dl", { class: "figures" }, generation.element, population.element, births.element, deaths.element),
    /** Only a frame knows the population of a past generation. */
    onFrame: (/** @type {Frame} */ frame) => {
      if (frame.generation === session.past) population.set(frame.population);
    },
  };
}

/**
 * @param {Session} session
 * @param {{report: () => void, keepRunning: () => void, continueFromPast: () => void}} [actions] None for a watcher.
 */
export function caption(session, actions) {
  const element = h("div", { class: "caption", role: "status" });
  const words = h("span");
  const showButtons = whenChanged((/** @type {"past" | "activity" | "ending" | "extinction" | undefined} */ topic) =>
    fill(
      element,
      topic && words,
      topic === "past" && actions && button("Continue from here", { onClick: actions.continueFromPast }),
      topic === "past" && button("Back to now", { onClick: () => session.lookAt() }),
      (topic === "ending" || topic === "extinction") && actions && button("Report", { onClick: actions.report }),
      topic === "ending" && actions && button("Keep running", { onClick: actions.keepRunning }),
    ),
  );
  /** @type {(topic: Parameters<typeof showButtons>[0], text?: string) => void} */
  const showCaption = (topic, text = "") => {
    if (words.textContent !== text) words.textContent = text;
    showButtons(topic);
  };
  const update = () => {
    const { past, settings, result, summary } = session;
    const jump = settings.jumpingTo ? `Jumping to generation ${exact(settings.jumpingTo)}…` : "";
    const activity = session.isRunning ? withActivity(jump, session.activity) : "";
    if (past !== undefined) showCaption("past", "Looking back");
    else if (activity) showCaption("activity", activity);
    else if (result.ending && summary?.status === "finished")
      showCaption(result.ending.kind === "extinction" ? "extinction" : "ending", describeEnding(result.ending).title);
    else showCaption(undefined);
  };
  session.watch(update);
  session.watchActivity(update);
  return element;
}
