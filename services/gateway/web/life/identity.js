// What a pattern is or becomes: asking the server, and showing its kind, speed, lifespan and ash.

import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capitalised, counted, exact } from "../lib/format.js";
import { objectPictures } from "./pictures.js";

/** @import { Identity, LifeEvent, PatternKind } from "../lib/schemas.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{identity: Identity, from: bigint}} Finding The lifespan counts from the generation `from`. */
/** @typedef {(signal: AbortSignal) => Promise<Finding>} Identifier */

const MAX_KINDS_SHOWN = 60;
/** @type {Record<PatternKind, string>} */
const KINDS = {
  extinction: "Dies out",
  "still-life": "Still life",
  oscillator: "Oscillator",
  spaceship: "Spaceship",
  settled: "Settles",
  "linear-growth": "Grows for ever",
  unknown: "Not known",
};

/**
 * Whether the board after this event may be one that the run would not have come to by itself.
 * @param {LifeEvent} event
 */
export const isEdit = (event) =>
  ["CELLS", "PASTE", "FILL", "RESET", "RANDOMIZE", "UNDO", "REDO"].includes(event.type) ||
  (event.type === "CHANGE" && !!event.rule);

/**
 * Returns a function that identifies the board on show.
 * @param {Session} session
 * @returns {Identifier}
 */
export function identifier(session) {
  /** @type {bigint[]} The generations at which cells were edited, oldest edit first. */
  let edits = [];
  session.watchEvents((event) => {
    if (event.type === "RESET" || event.type === "RANDOMIZE") edits = [];
    if (event.type === "CELLS" || event.type === "PASTE" || event.type === "FILL") edits.push(BigInt(event.generation));
  });

  return async (signal) => {
    const at = async (/** @type {bigint} */ from) => {
      /** @type {Identity} */
      const identity = await json(`/life/${session.id}/identify`, { query: { generation: from }, signal });
      return { identity, from };
    };
    await session.settled();
    const now = await at(session.generation);
    const first = BigInt(session.settings.firstGeneration);
    const start = edits.findLast((edit) => edit >= first && edit <= now.from) ?? first;
    if (typeof now.identity.lifespan !== "number" || start >= now.from) return now;
    // The whole lifespan counts from the last edit. If that board ends differently, the page has missed a later edit.
    const earlier = await at(start);
    const outcome = (/** @type {Finding} */ { identity }) => JSON.stringify([identity.kind, identity.objects]);
    return outcome(earlier) === outcome(now) ? earlier : now;
  };
}

/**
 * The kind, period, speed and lifespan, as far as they apply.
 * @param {Finding} finding
 */
export function identityFacts({ identity, from }) {
  const { kind, period, speed, lifespan, name, apgcode } = identity;
  const isYetToBe = !!lifespan && ["still-life", "oscillator", "spaceship"].includes(kind);
  const facts = {
    Kind: isYetToBe ? `Ends as ${kind === "oscillator" ? "an" : "a"} ${KINDS[kind].toLowerCase()}` : KINDS[kind],
    Object: name ? capitalised(name) : apgcode,
    Period: period && period > 1 && kind !== "settled" && exact(period),
    Speed: speed,
    Lifespan: lifespan && counted(lifespan, "generation") + (from ? `, from ${exact(from)}` : ""),
  };
  const entries = Object.entries(facts).flatMap(([label, value]) =>
    value ? h("div", { "data-fact": label }, h("dt", {}, label), h("dd", {}, value)) : [],
  );
  return h("dl", { class: "identity" }, ...entries);
}

/**
 * The objects that are left, with their pictures.
 * @param {Identity} identity
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 */
export function ashList({ objects }, onError, signal) {
  const pictureOf = objectPictures(onError, signal);
  const items = objects.slice(0, MAX_KINDS_SHOWN).map(({ apgcode, name, count }) => {
    const words = h("span", {}, h("b", {}, `${exact(count)} ×`), " ", name ?? h("code", {}, apgcode));
    return h("li", { title: apgcode }, pictureOf(apgcode), words);
  });
  const total = objects.reduce((sum, { count }) => sum + count, 0);
  const shown = objects.length > MAX_KINDS_SHOWN ? ` (the commonest ${MAX_KINDS_SHOWN} are shown)` : "";
  const note = `${counted(total, "object")} of ${counted(objects.length, "kind")}${shown}`;
  return h(
    "section",
    { class: "ash" },
    h("header", {}, h("h3", {}, "Ash"), h("small", {}, note)),
    h("ul", { tabindex: 0, "aria-label": "Objects" }, ...items),
  );
}
