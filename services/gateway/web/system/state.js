// Which services are up, and along which wires messages are passing.

import { queueKey } from "./plan.js";

/** @import { QueueDepth, System } from "../lib/schemas.js" */
/** @import { Link } from "./plan.js" */

/**
 * Undefined for a box that is not a service.
 * @type {(system: System, key: string) => number | undefined}
 */
export function replicasOf({ gateways, services }, key) {
  // The gateway that has answered is up, even if it is not consuming yet.
  return key === "gateway" ? Math.max(gateways, 1) : services.find(({ name }) => name === key)?.replicas;
}

/** @type {(link: Link, system: System) => "flowing" | "broken" | "plain"} */
export function stateOf(link, system) {
  const isCut = replicasOf(system, link.from) === 0 || replicasOf(system, link.to) === 0;
  // The trunk is shared with services that are up.
  if (isCut) return link.shape === "down" ? "plain" : "broken";
  return isFlowing(link, system.queues) ? "flowing" : "plain";
}

/** @param {QueueDepth} queue */
const isReceiving = ({ publishRate, deliveryRate }) => !!(publishRate ?? deliveryRate);

/**
 * A rate is the whole queue's, so it is put down to a service only if it cannot be another's.
 * @type {(link: Link, queues: QueueDepth[]) => boolean}
 */
function isFlowing({ from, to, queue: name }, queues) {
  const bound = queues.filter(({ bindings }) => bindings.length > 0);
  const queue = queues.find((queue) => queue.name === name);
  if (!queue) return bound.some(isReceiving);
  if (from === queueKey(queue.name)) return queue.takenBy.length === 1 && !!queue.deliveryRate;
  if (!isReceiving(queue)) return false;
  // A worker answers each turn that it takes with a proposal.
  const takesTurns = bound.some(
    ({ kind, takenBy, deliveryRate }) => kind === "work" && takenBy.includes(from) && deliveryRate,
  );
  return queue.sentBy.length === 1 || (to === queueKey("ledger.append") && takesTurns);
}
