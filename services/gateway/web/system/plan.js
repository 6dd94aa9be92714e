// Where each service and queue stands in the diagram, and what is joined to what. It all follows from what
// `/api/v1/system` says of who sends and who takes, so a new game or queue needs nothing here.

/** @import { QueueDepth, System } from "../lib/schemas.js" */

/**
 * One row of the diagram, between the gateway on the left and the exchange on the right. Each of its three columns
 * holds the keys of boxes.
 * @typedef {{title: string, columns: [string[], string[], string[]]}} Band
 */
/**
 * @typedef {object} Link
 * @property {string} from
 * @property {string} to
 * @property {string} [queue] The name of the queue at one end. Only the ledger's link to the exchange has none.
 * @property {"across" | "down"} shape
 */

/**
 * A box's key is a service's name, "outside", "exchange", or this. Anyone may call a queue `ledger`.
 * @param {string} name
 */
export const queueKey = (name) => `queue:${name}`;

/** @param {QueueDepth[]} queues */
const keys = (queues) => queues.map(({ name }) => queueKey(name));

/**
 * @param {System} system
 * @returns {Band[]}
 */
export function bandsOf({ games, queues }) {
  const takenBy = (/** @type {string[]} */ services) =>
    queues
      .filter((queue) => queue.takenBy.some((taker) => services.includes(taker)))
      .sort((one, other) => levelOf(one, services) - levelOf(other, services));
  const isRequest = (/** @type {QueueDepth} */ { sentBy }) => sentBy.includes("gateway");
  const forGateway = takenBy(["gateway"]);
  const inboxes = forGateway.filter(({ kind }) => kind !== "feed");
  const feeds = forGateway.filter(({ kind }) => kind === "feed");

  const others = queues.filter(({ takenBy }) => takenBy.every((taker) => taker === "outside"));

  /** @type {Band[]} */
  const bands = [{ title: "Outside", columns: [keys(inboxes), ["outside"], keys(others)] }];
  for (const { name, services } of games) {
    // A study is played by a game's service, whose band has the queues of both.
    if (bands.some(({ columns }) => columns[1].some((service) => services.includes(service)))) continue;
    const own = takenBy(services);
    const turns = own.filter((queue) => !isRequest(queue));
    bands.push({ title: name, columns: [keys(own.filter(isRequest)), services, keys(turns)] });
  }
  bands.push({ title: "Ledger", columns: [[], keys(takenBy(["ledger"])), ["ledger"]] });
  if (feeds.length) bands.push({ title: "Live feeds", columns: [[], [], keys(feeds)] });
  return bands;
}

/**
 * Puts a queue beside its consumer, and one that several share between them.
 * @type {(queue: QueueDepth, services: string[]) => number}
 */
const levelOf = ({ takenBy }, services) =>
  takenBy.reduce((sum, taker) => sum + services.indexOf(taker), 0) / takenBy.length;

/**
 * @param {System} system
 * @returns {Link[]}
 */
export function linksOf({ queues }) {
  /** @type {Link[]} */
  const links = [{ from: "ledger", to: "exchange", shape: "across" }];
  for (const queue of queues) {
    const key = queueKey(queue.name);
    for (const from of drawnSenders(queue)) {
      const shape = queue.takenBy.includes("ledger") && from !== "gateway" ? "down" : "across";
      links.push({ from, to: key, queue: queue.name, shape });
    }
    for (const to of queue.takenBy) links.push({ from: key, to, queue: queue.name, shape: "across" });
  }
  return links;
}

/**
 * Every service sends dead letters and probes, and a worker may send itself a request. Those wires would hide the rest,
 * so such senders only light up with the queue.
 * @param {QueueDepth} queue
 */
function drawnSenders({ kind, sentBy, takenBy, bindings }) {
  if (bindings.length || kind === "feed") return ["exchange"];
  if (sentBy.length === 1) return sentBy;
  if (kind === "store") return [];
  return sentBy.filter((sender) => !takenBy.includes(sender));
}
