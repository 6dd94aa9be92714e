// A queue in the diagram, and the dialog that says all that is known of it.

import { fill, h, whenChanged } from "../lib/dom.js";
import { brief, exact } from "../lib/format.js";
import { watchSystem } from "../lib/health.js";
import { listServices } from "../lib/services.js";
import { linkButton, openDialog, outwardLink, row } from "../lib/widgets.js";

/** @import { QueueDepth, System } from "../lib/schemas.js" */

/** A queue that has grown in this many polls in a row is backing up. */
const GROWING_POLLS = 2;

/** @param {number} rate */
const perSecond = (rate) => `${exact(rate < 10 ? Math.round(rate * 10) / 10 : Math.round(rate))}/s`;

/**
 * @param {QueueDepth} first
 * @param {AbortSignal} signal
 */
export function queueButton({ name, sentBy, takenBy }, signal) {
  const depth = h("span", { class: "depth" });
  const rate = h("span", { class: "rate" });
  const warning = h("span", { class: "warning" });
  const element = h(
    "button",
    { type: "button", class: "queue", "data-queue": name, title: name, onclick: () => showDetails(name, signal) },
    h("code", {}, name),
    rate,
    depth,
    h("small", { class: "route" }, `${listServices(sentBy)} → ${listServices(takenBy)}`),
    warning,
  );
  let lastWaiting = Infinity;
  let pollsGrown = 0;

  const update = (/** @type {QueueDepth} */ { kind, waiting, held, consumers, publishRate, deliveryRate }) => {
    // A depth that stays the same proves nothing, since the broker measures less often than the page asks.
    if (waiting > lastWaiting) pollsGrown += 1;
    if (waiting < lastWaiting) pollsGrown = 0;
    lastWaiting = waiting;
    const isStore = kind === "store" || kind === "recent";
    let trouble = "";
    if (!isStore && pollsGrown >= GROWING_POLLS) trouble = "Backing up";
    if (!isStore && waiting > 0 && consumers === 0) trouble = "Backing up: no consumer";
    warning.textContent = trouble;
    element.classList.toggle("backing-up", !!trouble);

    const unseen = (/** @type {string} */ words) => h("span", { class: "unseen" }, words);
    const inHand = held ? [`+${brief(held)}`, unseen(" held by a consumer")] : [];
    fill(depth, brief(waiting), unseen(" waiting"), ...inHand);
    depth.classList.toggle("some", waiting > 0 || !!held);
    const flow = publishRate ?? deliveryRate;
    rate.textContent = flow === null ? "" : perSecond(flow);
    rate.classList.toggle("some", !!flow);
  };
  return { element, update };
}

/**
 * @param {string} name
 * @param {AbortSignal} viewSignal
 */
function showDetails(name, viewSignal) {
  const about = h("p", { class: "muted" });
  const facts = h("dl", { class: "facts" });
  const links = row();
  const dialog = openDialog({ title: name, name: "queue-details", signal: viewSignal }, about, facts, links);
  const closed = new AbortController();
  dialog.addEventListener("close", () => closed.abort());

  const showLinks = whenChanged((/** @type {[string, string | undefined]} */ [messages, brokerPage]) =>
    fill(links, linkButton("Its messages", messages, "message"), brokerPage && outwardLink("RabbitMQ UI", brokerPage)),
  );
  const showFacts = whenChanged((/** @type {QueueDepth | undefined} */ queue) => {
    about.textContent = queue?.description ?? "This queue is gone, or cannot be seen just now.";
    fill(facts, ...(queue ? factsOf(queue) : []).flatMap(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]));
  });
  watchSystem((system) => {
    const queue = system?.queues.find((queue) => queue.name === name);
    showFacts(queue);
    if (system && queue) showLinks([messagesAddress(system, queue), brokerAddress(system, queue)]);
  }, closed.signal);
}

/**
 * @param {QueueDepth} queue
 * @returns {[string, Node | string][]}
 */
function factsOf({ sentBy, takenBy, bindings, waiting, held, consumers, publishRate, deliveryRate }) {
  const measured = (/** @type {number | null} */ rate) => (rate === null ? "Not measured" : perSecond(rate));
  return [
    ["Sent by", listServices(sentBy)],
    ["Bound to", bindings.length ? h("code", {}, bindings.join("\n")) : "Nothing"],
    ["Taken by", listServices(takenBy)],
    ["Consumers", exact(consumers)],
    ["Waiting", exact(waiting)],
    ["Held by a consumer", held === null ? "Not measured" : exact(held)],
    ["Arriving", measured(publishRate)],
    ["Leaving", measured(deliveryRate)],
  ];
}

/**
 * A feed, or a subscriber's queue, holds what the exchange carries.
 * @type {(system: System, queue: QueueDepth) => string}
 */
function messagesAddress({ exchange }, { name, kind }) {
  const channel = kind === "feed" || kind === "outside" ? exchange : name;
  return `#/messages?${new URLSearchParams({ channel })}`;
}

/** @type {(system: System, queue: QueueDepth) => string | undefined} */
function brokerAddress({ brokerUi, virtualHost }, { name }) {
  if (!brokerUi || !virtualHost) return undefined;
  return new URL(`#/queues/${encodeURIComponent(virtualHost)}/${encodeURIComponent(name)}`, brokerUi).href;
}
