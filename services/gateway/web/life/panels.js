// The settings beside the board. Each shows the game's own value, and its errors beneath it.

import { save } from "../lib/api.js";
import { h, whenChanged } from "../lib/dom.js";
import { shortId, ungrouped } from "../lib/format.js";
import { refresher } from "../lib/pacing.js";
import { button, errorLine, field, form, panel, row, select, wholeNumber } from "../lib/widgets.js";

/** @import { LifeSettings } from "../lib/types.js" */
/** @import { Session } from "./session.js" */

const [FASTEST_MS, SLOWEST_MS] = [10, 6_000];
const SPEED_STOPS = 100;
/** Each change of speed is an event in the chain, so a drag of the slider makes only a few. */
const SPEED_CHANGE_EVERY_MS = 200;
const GIF = { generations: 100, intervalMs: 80 };
const RULES = {
  "B3/S23": "Conway's Life",
  "B36/S23": "HighLife",
  "B3678/S34678": "Day & Night",
  "B2/S": "Seeds",
  "B3/S12345": "Maze",
  "B368/S245": "Morley",
  "B1357/S1357": "Replicator",
};

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function runPanel(session, signal) {
  const errors = errorLine();
  const slider = h("input", { type: "range", min: 0, max: SPEED_STOPS, "aria-label": "Speed" });
  const seconds = h("input", {
    type: "number",
    min: FASTEST_MS / 1000,
    max: SLOWEST_MS / 1000,
    step: "any",
    required: true,
    "aria-label": "Seconds a generation",
  });
  const flatOut = h("input", { type: "checkbox" });
  const limit = wholeNumber("0");
  const target = wholeNumber("", "1,000,000");

  // The slider is logarithmic, and faster to the right.
  const span = Math.log(SLOWEST_MS / FASTEST_MS);
  const msAt = (/** @type {number} */ stop) =>
    Math.round(Number((SLOWEST_MS / Math.exp((span * stop) / SPEED_STOPS)).toPrecision(2)));
  const showSpeed = (/** @type {number} */ ms) => {
    flatOut.checked = ms === 0;
    if (!ms) return;
    seconds.value = `${ms / 1000}`;
    slider.ariaValueText = `${ms / 1000} seconds a generation`;
    if (msAt(slider.valueAsNumber) !== ms) slider.value = `${(SPEED_STOPS * Math.log(SLOWEST_MS / ms)) / span}`;
  };
  /** @type {number | undefined} A speed that is on its way, which the game's older one must not replace on screen. */
  let wanted;
  const sendSpeed = refresher(
    async () => {
      const intervalMs = wanted;
      await errors.attempt(() => session.change({ intervalMs }));
      if (wanted !== intervalMs) return;
      wanted = undefined;
      showSpeed(session.settings.intervalMs);
    },
    { signal, onError: errors.show, everyMs: SPEED_CHANGE_EVERY_MS },
  );
  const setSpeed = (/** @type {number} */ ms) => {
    wanted = ms;
    showSpeed(ms);
    sendSpeed();
  };
  const typedMs = () => Math.round(seconds.valueAsNumber * 1000);
  slider.addEventListener("input", () => setSpeed(msAt(slider.valueAsNumber)));
  seconds.addEventListener("change", () => seconds.reportValidity() && setSpeed(typedMs()));
  flatOut.addEventListener("change", () => setSpeed(flatOut.checked ? 0 : msAt(slider.valueAsNumber)));
  limit.addEventListener("change", () =>
    errors.attempt(() => session.change({ generations: ungrouped(limit.value) || "0" })),
  );

  const followSpeed = whenChanged((/** @type {number} */ ms) => wanted === undefined && showSpeed(ms));
  const followLimit = whenChanged((/** @type {string} */ generations) => {
    limit.value = generations;
  });
  session.watch(() => {
    followSpeed(session.settings.intervalMs);
    followLimit(session.settings.generations);
  });

  const travel = async () => {
    const to = ungrouped(target.value);
    const isPast = /^\d+$/.test(to) && BigInt(to) <= BigInt(session.result.generation);
    session.lookAt(isPast ? BigInt(to) : undefined);
    if (!isPast) await session.command("jump", () => ({ to }));
  };
  target.required = true;
  return panel(
    "Run",
    h(
      "div",
      { class: "field" },
      h("span", {}, "Speed", h("small", {}, " seconds a generation")),
      h("div", { class: "speed" }, slider, seconds),
    ),
    h("label", { class: "check" }, flatOut, "As fast as it can go"),
    field("Generation limit", limit, "0 for none"),
    form(() => errors.attempt(travel), row(field("Jump to generation", target), button("Jump"))),
    errors.element,
  );
}

/** @param {Session} session */
export function boardPanel(session) {
  const errors = errorLine();
  const edges = select({ P: "Dead edges", T: "Wrap around", "": "Unbounded" });
  const [width, height] = [wholeNumber("160"), wholeNumber("90")];
  const rule = h("input", { type: "text", required: true, spellcheck: "false", autocomplete: "off" });
  const named = select({ ...RULES, "": "Other" });
  const submit = button("Apply to the board", { kind: "primary" });
  const density = h("input", { type: "range", min: 1, max: 99, value: 30 });
  const densityField = field("Randomize fills", density, "30%");
  density.addEventListener("input", () => densityField.querySelector("small")?.replaceChildren(` ${density.value}%`));

  const tidy = (/** @type {boolean} */ isEdited) => {
    width.disabled = height.disabled = !edges.value;
    named.value = rule.value in RULES ? rule.value : "";
    submit.hidden = !isEdited;
  };
  const show = whenChanged((/** @type {Pick<LifeSettings, "rule" | "grid">} */ { rule: whole, grid }) => {
    rule.value = whole.split(":")[0] ?? "";
    edges.value = { plane: "P", torus: "T", unbounded: "" }[grid.kind];
    if (edges.value) [width.value, height.value] = [grid.width, grid.height];
    tidy(false);
  });
  session.watch(() => show({ rule: session.settings.rule, grid: session.settings.grid }));
  for (const control of [edges, width, height, rule]) control.addEventListener("input", () => tidy(true));
  named.addEventListener("change", () => {
    rule.value = named.value;
    tidy(true);
  });

  // Not applied as it is typed, since a smaller grid drops cells.
  const apply = async () => {
    const grid = edges.value && `:${edges.value}${ungrouped(width.value)},${ungrouped(height.value)}`;
    await session.change({ rule: rule.value.includes(":") ? rule.value : rule.value.trim() + grid });
    tidy(false);
  };
  const element = panel(
    "Board",
    form(
      () => errors.attempt(apply),
      h("div", { class: "grid-fields" }, field("Edges", edges), field("Width", width), field("Height", height)),
      row(field("Rule", named), field("B/S notation", rule)),
      submit,
    ),
    errors.element,
    densityField,
  );
  return { element, density: () => density.valueAsNumber / 100 };
}

/** @param {Session} session */
export function downloadPanel(session) {
  const errors = errorLine();
  const buttons = ["rle", "png", "gif"].map((format) => {
    const download = async () => {
      const name = `life-${shortId(session.id ?? "")}-${session.generation}.${format}`;
      save(await session.board({ format, ...(format === "gif" && GIF) }), name);
    };
    const made = button(format.toUpperCase(), { icon: "download", onClick: () => errors.attempt(download, made) });
    if (format === "gif") made.title = `The next ${GIF.generations} generations`;
    return made;
  });
  session.watch(() => {
    for (const made of buttons) made.disabled = !session.summary;
  });
  return panel("Download", h("div", { class: "row even" }, ...buttons), errors.element);
}
