// The built-in patterns: the library, and the few that invite a person on an untouched board.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { textFile } from "../lib/files.js";
import { capitalised } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { button, errorLine, openDialog, searchBox } from "../lib/widgets.js";
import { LIFE, withoutGrid } from "./rules.js";
import { thumbnail } from "./thumbnail.js";

/** @import { Pattern } from "../lib/schemas.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string | undefined>} */
const KIND_TITLES = {
  gun: "Guns",
  methuselah: "Methuselahs",
  spaceship: "Spaceships",
  oscillator: "Oscillators",
  "still-life": "Still lifes",
  growth: "Endless growth",
};
const FEATURED = ["gosper-gun", "acorn", "simkin-gun"];

/**
 * Fetches the built-in patterns, and retries during an outage.
 * @param {(patterns: Pattern[]) => void} show
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 */
function withLibrary(show, onError, signal) {
  coalescedTask(async () => show(await json("/patterns", { signal })), { signal, onError })();
}

/**
 * @param {Pick<Pattern, "title" | "description" | "rle">} pattern
 * @param {() => unknown} onclick
 */
function card({ title, description, rle }, onclick) {
  const words = h("span", {}, h("strong", {}, title), h("small", {}, description));
  return h("button", { type: "button", class: "pattern", onclick }, thumbnail(rle), words);
}

/**
 * @param {Session} session
 * @param {{errors: ReturnType<typeof errorLine>, startRandom: () => void}} owner
 * @param {AbortSignal} signal
 */
export function invitation(session, { errors, startRandom }, signal) {
  const soup = {
    title: "Random soup",
    description: "Fill the board and see what survives",
    rle: "ob2o2bobo2bo$bo2b2o3b2o$2obo2b2obobo$2bob2o2bo2bo$o2bo2bob3o$b2o2b2o3b2o$obo2bob2obo$bo2b2o2bo2bo$2o2bo2b2ob2o",
  };
  const cards = h("div", { class: "featured" }, card(soup, startRandom));
  const offer = (/** @type {Pattern[]} */ patterns) => {
    for (const pattern of FEATURED.flatMap((name) => patterns.find((pattern) => pattern.name === name) ?? [])) {
      cards.append(
        card(pattern, () => errors.attempt(() => session.open(textFile(pattern.name), { start: true }), cards)),
      );
    }
  };
  withLibrary(offer, errors.show, signal);
  return h(
    "div",
    { class: "invitation" },
    h(
      "div",
      {},
      h("h2", {}, "Draw something, and watch it live."),
      h("p", {}, "Drag across the board and press Start, or try one of these."),
    ),
    cards,
  );
}

/** @param {Pattern} pattern */
const ruleOf = ({ rule }) => withoutGrid(rule ?? LIFE);

/**
 * Life's patterns are shelved by their kind, and the others by their rule's family.
 * @param {Pattern} pattern
 */
const shelfOf = (pattern) =>
  ruleOf(pattern) === LIFE
    ? (KIND_TITLES[pattern.kind] ?? capitalised(pattern.kind))
    : `Other rules: ${pattern.family}`;

/** @type {(pattern: Pattern, text: string) => boolean} */
function matches(pattern, text) {
  const searched = [pattern.name, pattern.title, pattern.description, shelfOf(pattern), ruleOf(pattern)];
  const whole = searched.join(" ").toLowerCase();
  const words = text.toLowerCase().split(/\s+/);
  return words.every((word) => whole.includes(word));
}

/**
 * @param {Session} session
 * @param {(name: string) => Promise<void>} float Closes the dialog.
 * @param {AbortSignal} signal
 */
export function showLibrary(session, float, signal) {
  /** @type {{pattern: Pattern, item: HTMLElement}[]} */
  let entries = [];
  const errors = errorLine();
  const shelves = h("div", { class: "stack" });

  /** @param {Pattern} pattern */
  function itemOf(pattern) {
    const open = () => errors.attempt(() => session.open(textFile(pattern.name), { start: false }), shelves);
    const place = () => errors.attempt(() => float(pattern.name), shelves);
    // Under another rule it would be a different pattern.
    const suitsBoard = ruleOf(pattern) === withoutGrid(session.settings.rule);
    const main = card(pattern, suitsBoard ? place : open);
    main.title = suitsBoard ? "Place it on the board" : `Open it as a new game, in ${ruleOf(pattern)}`;
    const other = button(`Open ${pattern.title} as a new game`, { icon: "outward", kind: "bare", onClick: open });
    return h("li", {}, main, other);
  }

  function showMatches() {
    const text = search.input.value.trim();
    const found = entries.filter(({ pattern }) => matches(pattern, text));
    const titles = new Set([...Object.values(KIND_TITLES), ...found.map(({ pattern }) => shelfOf(pattern))]);
    const sections = [...titles].map((title) => {
      const items = found.filter(({ pattern }) => shelfOf(pattern) === title).map(({ item }) => item);
      return items.length > 0 && h("section", {}, h("h3", {}, title), h("ul", { class: "shelf" }, ...items));
    });
    fill(
      shelves,
      ...sections,
      entries.length > 0 && !found.length && h("p", { class: "muted" }, "No pattern matches."),
    );
  }

  const search = searchBox("Find a pattern", showMatches);
  // A phone's keyboard would cover the patterns.
  search.input.autofocus = !matchMedia("(pointer: coarse)").matches;
  search.input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const text = search.input.value.trim().toLowerCase();
    const named = entries.find(({ pattern }) => pattern.title.toLowerCase() === text)?.item;
    (named ?? shelves).querySelector("button")?.click();
  });
  const showPatterns = (/** @type {Pattern[]} */ patterns) => {
    entries = patterns.map((pattern) => ({ pattern, item: itemOf(pattern) }));
    showMatches();
  };
  withLibrary(showPatterns, errors.show, signal);
  openDialog(
    { title: "Pattern library", name: "library", signal },
    h("p", { class: "muted" }, "Pick one to place on the board. Its arrow opens it as a new game."),
    search.element,
    errors.element,
    shelves,
  );
}
