// The settings beside the board. Each shows the game's own value, and its errors beneath it.

import { save } from "../lib/api.js";
import { h, whenChanged } from "../lib/dom.js";
import { shortId, ungrouped } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { button, errorLine, field, form, panel, row, select, typedIn, wholeNumber } from "../lib/widgets.js";

/** @import { LifeSettings } from "../lib/types.js" */
/** @import { Session } from "./session.js" */

const FASTEST_MS = 10;
const SLOWEST_MS = 6_000;
const SPEED_STOPS = 100;
/** Each change of speed is an event in the chain, so a drag of the slider makes only a few. */
const SPEED_CHANGE_EVERY_MS = 200;
const GIF = { generations: 100, intervalMs: 80 };
export const RULES = {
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
  const fullSpeed = h("input", { type: "checkbox" });
  const limit = wholeNumber("0");
  const target = wholeNumber("", "1,000,000");

  // The slider is logarithmic, and faster to the right.
  const span = Math.log(SLOWEST_MS / FASTEST_MS);
  const msAt = (/** @type {number} */ stop) =>
    Math.round(Number((SLOWEST_MS / Math.exp((span * stop) / SPEED_STOPS)).toPrecision(2)));
  const showSpeed = (/** @type {number} */ ms) => {
    fullSpeed.checked = ms === 0;
    if (!ms) return;
    seconds.value = `${ms / 1000}`;
    slider.ariaValueText = `${ms / 1000} seconds a generation`;
    if (msAt(slider.valueAsNumber) !== ms) slider.value = `${(SPEED_STOPS * Math.log(SLOWEST_MS / ms)) / span}`;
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
  const setSpeed = (/** @type {number} */ ms) => {
    pendingSpeed = ms;
    showSpeed(ms);
    sendSpeed();
  };
  const typedMs = () => Math.round(seconds.valueAsNumber * 1000);
  slider.addEventListener("input", () => setSpeed(msAt(slider.valueAsNumber)));
  seconds.addEventListener("change", () => {
    if (seconds.reportValidity()) setSpeed(typedMs());
  });
  fullSpeed.addEventListener("change", () => setSpeed(fullSpeed.checked ? 0 : msAt(slider.valueAsNumber)));
  limit.addEventListener("change", () => errors.attempt(() => session.change({ generations: typedIn(limit) ?? "0" })));

  const followSpeed = whenChanged((/** @type {number} */ ms) => {
    if (pendingSpeed === undefined) showSpeed(ms);
  });
  const followLimit = whenChanged((/** @type {string} */ generations) => {
    limit.value = generations;
  });
  session.watch(() => {
    followSpeed(session.settings.intervalMs);
    followLimit(session.settings.generations);
  });

  const goToGeneration = async () => {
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
    h("label", { class: "check" }, fullSpeed, "As fast as it can go"),
    field("Generation limit", limit, "0 for none"),
    form(() => errors.attempt(goToGeneration), row(field("Jump to generation", target), button("Jump"))),
    errors.element,
  );
}

/** @param {Session} session */
export function boardPanel(session) {
  const errors = errorLine();
  const edges = select({ P: "Dead edges", T: "Wrap around", "": "Unbounded" });
  const width = wholeNumber("160");
  const height = wholeNumber("90");
  const rule = h("input", { type: "text", required: true, spellcheck: "false", autocomplete: "off" });
  const named = select({ ...RULES, "": "Other" });
  const submit = button("Apply to the board", { kind: "primary" });
  const density = h("input", { type: "range", min: 1, max: 99, value: 30 });
  const densityField = field("Randomize fills", density, "30%");
  density.addEventListener("input", () => densityField.querySelector("small")?.replaceChildren(` ${density.value}%`));

  const updateForm = (/** @type {{isEdited: boolean}} */ { isEdited }) => {
    width.disabled = !edges.value;
    height.disabled = !edges.value;
    named.value = rule.value in RULES ? rule.value : "";
    submit.hidden = !isEdited;
  };
  const show = whenChanged((/** @type {Pick<LifeSettings, "rule" | "grid">} */ { rule: whole, grid }) => {
    rule.value = whole.split(":")[0] ?? "";
    edges.value = { plane: "P", torus: "T", unbounded: "" }[grid.kind];
    if (edges.value) {
      width.value = grid.width;
      height.value = grid.height;
    }
    updateForm({ isEdited: false });
  });
  session.watch(() => show({ rule: session.settings.rule, grid: session.settings.grid }));
  for (const control of [edges, width, height, rule])
    control.addEventListener("input", () => updateForm({ isEdited: true }));
  named.addEventListener("change", () => {
    rule.value = named.value;
    updateForm({ isEdited: true });
  });

  // Not applied as it is typed, since a smaller grid drops cells.
  const apply = async () => {
    const grid = edges.value && `:${edges.value}${ungrouped(width.value)},${ungrouped(height.value)}`;
    await session.change({ rule: rule.value.includes(":") ? rule.value : rule.value.trim() + grid });
    updateForm({ isEdited: false });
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
