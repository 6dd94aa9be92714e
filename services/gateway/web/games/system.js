// The System page: which services are up, and what is waiting in each queue.

import { fill, h, whenChanged } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { statusPill } from "../lib/game.js";
import { watchSystem } from "../lib/health.js";
import { icon } from "../lib/icons.js";
import { linkButton, row } from "../lib/widgets.js";

/** @import { IconName } from "../lib/icons.js" */
/** @import { Route, System } from "../lib/types.js" */

/** @type {Record<string, {icon: IconName, hue: string, job: string} | undefined>} */
const ROLES = {
  gateway: { icon: "system", hue: "", job: "Serves the API and this page" },
  ledger: { icon: "chain", hue: "", job: "Seals and stores every event" },
  "life-worker": { icon: "life", hue: "life", job: "Computes generations" },
  player1: { icon: "three", hue: "three", job: "Opens each game of Three" },
  player2: { icon: "three", hue: "three", job: "Answers player 1" },
  "alien-sim": { icon: "aliens", hue: "aliens", job: "Plays out invasions" },
};

/** @param {Route} route */
export function showSystem({ signal }) {
  const about = h("p");
  const machine = h("section", { class: "machine", "aria-label": "Services" });
  const queues = h("section", { class: "queues card" });
  const outward = (/** @type {string} */ label, /** @type {string} */ href) =>
    Object.assign(linkButton(label, href, "outward"), { target: "_blank", rel: "noreferrer" });
  const links = row();
  const showLinks = whenChanged((/** @type {string | null} */ brokerUi) =>
    fill(
      links,
      outward("API docs", "/docs"),
      outward("Metrics", "/metrics"),
      brokerUi && outward("RabbitMQ UI", brokerUi),
    ),
  );
  showLinks(null);

  const show = whenChanged((/** @type {System | undefined} */ system) => {
    for (const part of [machine, queues]) part.classList.toggle("stale", !system);
    if (!system) return fill(about, "The gateway does not answer. This is what it last said.");
    const bus = system.bus === "rabbitmq" ? "RabbitMQ" : "Embedded bus";
    const waiting = system.queues.reduce((sum, queue) => sum + queue.waiting, 0);
    const where =
      system.bus === "rabbitmq"
        ? "The services talk only through RabbitMQ."
        : "Every service runs in one process, with no RabbitMQ.";
    fill(about, `Warren ${system.version}. ${where}`);
    showLinks(system.brokerUi);
    const services = [{ name: "gateway", replicas: 1 }, ...system.services].map(serviceCard);
    fill(
      machine,
      h("ul", { class: "above" }, ...services.slice(0, 2)),
      h(
        "p",
        { class: "bus" },
        h("strong", {}, bus),
        `${counted(system.queues.length, "queue")} · ${counted(waiting, "message")} waiting`,
      ),
      h("ul", { class: "below" }, ...services.slice(2)),
    );
    const half = Math.ceil(system.queues.length / 2);
    fill(queues, queueTable(system.queues.slice(0, half)), queueTable(system.queues.slice(half)));
  });
  watchSystem(show, signal);
  return h(
    "div",
    { class: "page" },
    h("header", {}, h("div", {}, h("h1", {}, "System"), about), links),
    machine,
    queues,
  );
}

/** @param {System["services"][number]} service */
function serviceCard({ name, replicas }) {
  const role = ROLES[name];
  return h(
    "li",
    { class: `service card ${replicas ? "" : "down"}` },
    h("span", { class: `badge ${role?.hue ?? ""}` }, icon(role?.icon ?? "service")),
    replicas ? statusPill("running", replicas > 1 ? `${replicas} up` : "Up") : statusPill("failed", "Down"),
    h("strong", {}, name),
    h("small", {}, role?.job),
  );
}

/** @param {System["queues"]} queues */
function queueTable(queues) {
  const heads = ["Queue", "Waiting", "Consumers"].map((head) => h("th", { scope: "col" }, head));
  const rows = queues.map(({ name, waiting, consumers }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("code", {}, name)),
      h("td", {}, waiting ? h("mark", {}, exact(waiting)) : "0"),
      h("td", {}, exact(consumers)),
    ),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...rows));
}
