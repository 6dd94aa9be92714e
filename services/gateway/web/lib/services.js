// How each service is pictured. One that is not named here, such as a new game's, gets a plain badge.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */

/** @type {Record<string, {icon: IconName, hue?: string, job: string} | undefined>} */
const ROLES = {
  gateway: { icon: "system", job: "Serves the API, the inboxes and this page" },
  ledger: { icon: "chain", job: "Seals and stores every event" },
  "life-worker": { icon: "life", hue: "life", job: "Computes generations and censuses" },
  player1: { icon: "three", hue: "three", job: "Opens each game of Three" },
  player2: { icon: "three", hue: "three", job: "Answers player 1" },
  "alien-sim": { icon: "aliens", hue: "aliens", job: "Plays out invasions and trials" },
  outside: { icon: "plug", job: "Start games, take a seat, follow events" },
  exchange: { icon: "exchange", job: "Routes each event by its key: game, id, who is next" },
};

/** @param {string} name A service, "outside" or "exchange". */
export function serviceBadge(name) {
  const role = ROLES[name];
  return h("span", { class: `badge ${role?.hue ?? ""}` }, icon(role?.icon ?? "service"));
}

/** @param {string} name A service, "outside" or "exchange". */
export const serviceJob = (name) => ROLES[name]?.job;

/** @param {string[]} names Services, or "outside". */
export const listServices = (names) =>
  names.map((name) => (name === "outside" ? "your programs" : name)).join(", ") || "nobody";
