// A game's events as a sequence diagram between its services. It shows one window of the chain: the latest events,
// which it follows, unless the person has turned back.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { clockTime, counted, duration, exact } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { serviceBadge } from "../lib/services.js";
import { button } from "../lib/widgets.js";
import { causeOf, servicesOf } from "./causes.js";
import { eventGist } from "./describe.js";

/** @import { GameEvent, Summary } from "../lib/types.js" */
/** @import { Cause } from "./causes.js" */

/** The longest game of Three fits. */
const WINDOW = 25;
const REDRAW_EVERY_MS = 200;
const NOTE =
  "Each time is the ledger's, from recording the event before to recording this one. For a turn, that is both of its " +
  "hops, any pause, the work and a commit. For a command or a move from outside, it includes the wait for someone to " +
  "send it. The arrows are worked out from the events; a trace has every message.";

/**
 * @param {string} id
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 */
export function sequenceDiagram(id, onError, signal) {
  /** @type {Summary | undefined} */
  let summary;
  /** @type {number | undefined} The first sequence shown. Undefined while it follows the latest. */
  let chosenFirst;
  /** @type {GameEvent[]} The window, after the event before it if there is one. */
  let events = [];

  const head = h("header");
  const steps = h("ol", { "aria-label": "Events, with what led to each" });
  const card = h("section", { class: "sequence-diagram card" }, head, steps);
  const place = h("span", { class: "muted" });
  const latestFirst = () => Math.max((summary?.sequence ?? 0) + 1 - WINDOW, 0);
  const shownFirst = () => chosenFirst ?? latestFirst();

  const load = coalescedTask(
    async () => {
      if (!summary) return;
      const [game, first] = [summary, shownFirst()];
      events = await readEvents(
        id,
        Math.max(first - 1, 0),
        Math.min(first + WINDOW - 1, game.sequence),
        events,
        signal,
      );
      draw(game, first);
    },
    { signal, onError, everyMs: REDRAW_EVERY_MS },
  );

  /** @type {(game: Summary, first: number) => void} */
  const draw = (game, first) => {
    const lanes = ["gateway", ...servicesOf(game.game), "ledger"];
    card.dataset.game = game.game;
    card.style.setProperty("--lanes", `${lanes.length}`);
    fill(head, h("span"), laneHeads(lanes), h("small", {}, "Since the event before"));
    const shown = events
      .map((event, index) => ({ event, cause: causeOf(events, index, game), elapsed: elapsedMs(events, index) }))
      .filter(({ event }) => event.sequence >= first);
    const longestTurn = Math.max(1, ...shown.map((step) => (isWork(step.cause) ? (step.elapsed ?? 0) : 0)));
    fill(steps, ...shown.map((step) => stepItem(step, lanes, longestTurn)));

    const last = first + shown.length - 1;
    place.textContent = `${exact(first)} to ${exact(last)} of ${counted(game.sequence + 1, "event")}`;
    pager.hidden = game.sequence < WINDOW;
    for (const made of earlier) made.ariaDisabled = `${first === 0}`;
    for (const made of later) made.ariaDisabled = `${chosenFirst === undefined}`;
  };

  const showFrom = (/** @type {number} */ first) => {
    chosenFirst = first < latestFirst() ? Math.max(first, 0) : undefined;
    load();
  };
  const earlier = [
    button("First", { onClick: () => showFrom(0) }),
    button("Earlier", { onClick: () => showFrom(shownFirst() - WINDOW) }),
  ];
  const later = [
    button("Later", { onClick: () => showFrom(shownFirst() + WINDOW) }),
    button("Latest", { onClick: () => showFrom(Infinity) }),
  ];
  const pager = h("div", { class: "row pager", hidden: true }, place, ...earlier, ...later);

  return {
    element: h("div", { class: "stack" }, pager, card, h("small", { class: "footnote" }, NOTE)),
    update(/** @type {Summary} */ latest) {
      summary = latest;
      load();
    },
  };
}

/**
 * The events from `first` to `last`. Those that are `known` are not read again.
 * @param {string} id
 * @param {number} first
 * @param {number} last
 * @param {GameEvent[]} known
 * @param {AbortSignal} signal
 */
async function readEvents(id, first, last, known, signal) {
  const kept = known.filter(({ sequence }) => sequence >= first && sequence <= last);
  const events = kept[0]?.sequence === first ? kept : [];
  // A page of large events is shorter than was asked for.
  while (first + events.length <= last) {
    const from = first + events.length;
    const query = { after: from ? from - 1 : undefined, limit: last - from + 1 };
    /** @type {GameEvent[]} */
    const page = await json(`/games/${id}/events`, { query, signal });
    if (!page.length) break;
    events.push(...page);
  }
  return events;
}

/** @type {(events: GameEvent[], index: number) => number | undefined} */
function elapsedMs(events, index) {
  const [before, event] = [events[index - 1], events[index]];
  return before && event ? Date.parse(event.created) - Date.parse(before.created) : undefined;
}

/**
 * Whether the time before the event was Warren's own, and not a wait for someone.
 * @param {Cause} cause
 */
const isWork = ({ kind }) => kind === "turn" || kind === "continued";

/** @param {string[]} lanes */
const laneHeads = (lanes) =>
  h("div", { class: "lanes" }, ...lanes.map((name) => h("strong", {}, serviceBadge(name), name)));

/**
 * @param {{event: GameEvent, cause: Cause, elapsed: number | undefined}} step
 * @param {string[]} lanes
 * @param {number} longestTurn In milliseconds.
 */
function stepItem({ event, cause, elapsed }, lanes, longestTurn) {
  const { kind, label, service } = cause;
  const sender = kind === "command" || kind === "outside" ? "gateway" : "ledger";
  const recorded = [h("b", {}, event.type), h("span", { class: "gist" }, eventGist(event))];
  const hops = [];
  if (service && kind === "continued")
    hops.push(hop(lanes, service, "ledger", "proposal", h("i", {}, label), ...recorded));
  else if (kind === "ledger") hops.push(hop(lanes, "ledger", "ledger", "proposal", h("i", {}, label), ...recorded));
  else if (service)
    hops.push(hop(lanes, sender, service, kind, label), hop(lanes, service, "ledger", "proposal", ...recorded));
  else hops.push(hop(lanes, sender, "ledger", `${kind} indirect`, h("i", {}, label), ...recorded));

  const bar = h("span", { class: "bar" });
  bar.style.setProperty("--share", `${Math.max(elapsed ?? 0, 0) / longestTurn}`);
  const time = h(
    "time",
    { datetime: event.created, title: `Recorded at ${clockTime(event.created)}` },
    elapsed === undefined ? `at ${clockTime(event.created)}` : duration(elapsed),
    isWork(cause) && bar,
  );
  return h(
    "li",
    { "data-cause": kind },
    h("span", { class: "sequence" }, exact(event.sequence)),
    h("div", { class: "hops" }, ...hops),
    time,
  );
}

/**
 * An arrow from one lane to another.
 * @param {string[]} lanes
 * @param {string} from
 * @param {string} to
 * @param {string} kind
 * @param {(Node | string)[]} label
 */
function hop(lanes, from, to, kind, ...label) {
  const [start, end] = [lanes.indexOf(from), lanes.indexOf(to)];
  const direction = ["leftward", "in-place", "rightward"][Math.sign(end - start) + 1];
  const element = h(
    "p",
    { class: `hop ${kind} ${direction}` },
    h("span", { class: "unseen" }, `${from} to ${to}: `),
    h("span", { class: "label" }, ...label),
  );
  element.style.setProperty("--lane", `${Math.min(start, end)}`);
  element.style.setProperty("--span", `${Math.abs(end - start)}`);
  return element;
}
