// The System page: the diagram of services and queues, and what is said around it.

import { fill, h, whenChanged } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { watchSystem } from "../lib/health.js";
import { linkButton, outwardLink, row, withCode } from "../lib/widgets.js";
import { systemDiagram } from "./diagram.js";

/** @import { System } from "../lib/schemas.js" */
/** @import { Route } from "../lib/types.js" */

/** @param {Route} route */
export function showSystem({ signal }) {
  const about = h("p", { class: "about" });
  const notice = h("p", { class: "notice", role: "status" });
  const legend = h("small", { class: "footnote" });
  const diagram = systemDiagram(signal);
  const links = row();
  const showLinks = whenChanged((/** @type {string | null} */ brokerUi) =>
    fill(
      links,
      linkButton("Messages", "#/messages", "message"),
      outwardLink("API docs", "docs/"),
      outwardLink("Metrics", "metrics"),
      brokerUi && outwardLink("RabbitMQ UI", brokerUi),
    ),
  );
  showLinks(null);
  const showNotice = whenChanged((/** @type {string} */ text) =>
    fill(notice, text && h("span", {}, ...withCode(text))),
  );

  watchSystem((system) => {
    // Without the bus the gateway knows of no queue, nor of which services are up.
    const isBlind = !system?.queues.length;
    diagram.element.classList.toggle("stale", isBlind);
    if (!system) return fill(about, "The gateway does not answer. This is what it last said.");
    if (isBlind) return fill(about, "The gateway cannot reach RabbitMQ. This is what it last saw.");
    fill(about, describeSystem(system));
    showLinks(system.brokerUi);
    const leftOut = system.queuesLeftOut
      ? `Not shown: ${counted(system.queuesLeftOut, "queue")} past the first 500.`
      : "";
    showNotice(system.ratesMissing ?? leftOut);
    legend.textContent = describeFigures(system);
    diagram.update(system);
  }, signal);
  return h(
    "div",
    { class: "page wide" },
    h("header", {}, h("div", {}, h("h1", {}, "System"), about), links),
    notice,
    diagram.element,
    legend,
  );
}

/** @param {System} system */
function describeSystem({ version, bus, queues }) {
  const where =
    bus === "rabbitmq"
      ? "The services talk only through RabbitMQ"
      : "Every service runs in one process, with no RabbitMQ";
  const waiting = queues.reduce((sum, queue) => sum + (queue.kind === "work" ? queue.waiting : 0), 0);
  return `Warren ${version}. ${where}: ${counted(queues.length, "queue")}, ${counted(waiting, "message")} waiting for a service.`;
}

/** @param {System} system */
function describeFigures({ bus, ratesMissing }) {
  const measured = bus === "rabbitmq" ? "arrive each second, as RabbitMQ measures it" : "are taken each second";
  const rates = ratesMissing ? "" : `how many messages ${measured}, and `;
  return `Each queue shows ${rates}how many ${rates ? "" : "messages "}are waiting. Open one for more. Replies go straight back to whoever asked, and are not drawn.`;
}
