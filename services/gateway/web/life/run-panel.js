// How a game runs: its speed and step, where it stops, and a jump.

import { readCount } from "../lib/api.js";
import { h, whenChanged } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { button, checkbox, codeBox, errorLine, field, form, panel, row, typedIn } from "../lib/widgets.js";
import { speedControls } from "./speed.js";
import { stepControls } from "./step-size.js";

/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function runPanel(session, signal) {
  const errors = errorLine();
  const speed = speedControls(session, errors, signal);
  const steps = stepControls(session, errors);
  const limit = codeBox("", "None");
  const target = codeBox("", "1,000,000 or 2^40");
  target.required = true;

  const showLimit = () => {
    const { generations } = session.settings;
    limit.value = generations === "0" ? "" : exact(generations);
  };
  limit.addEventListener("change", async () => {
    await errors.attempt(() => session.change({ generations: typedIn(limit) ?? "0" }));
    showLimit();
  });

  const showEndless = () => {
    endless.input.checked = !!session.settings.endless;
  };
  const endless = checkbox("Endless", async (isChecked) => {
    await errors.attempt(() => session.chooseEndless(isChecked));
    showEndless();
  });
  endless.element.title = "Play on when the board has died, repeats itself or has settled";

  const followLimit = whenChanged(showLimit);
  const followEndless = whenChanged(showEndless);
  session.watch(() => {
    followLimit(session.settings.generations);
    followEndless(session.settings.endless);
  });

  const goToGeneration = async () => {
    const to = await readCount(target.value);
    const isPast = to <= BigInt(session.result.generation);
    session.lookAt(isPast ? to : undefined);
    if (!isPast) await session.command("jump", () => ({ to: `${to}` }));
  };

  const element = panel(
    "Run",
    speed.element,
    h("div", { class: "checks" }, speed.flatOut, steps.hyperspeed, endless.element),
    row(steps.element, field("Generation limit", limit)),
    form(() => errors.attempt(goToGeneration), row(field("Jump to generation", target), button("Jump"))),
    errors.element,
  );
  return { element, halveStep: steps.halveStep, doubleStep: steps.doubleStep };
}
