// The AsyncAPI document, to read: its channels, and one of them with its messages. Its title is in the address.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { statusPill } from "../lib/game.js";
import { coalescedTask } from "../lib/pacing.js";
import { listServices } from "../lib/services.js";
import { linkButton, outwardLink, row, select, withCode } from "../lib/widgets.js";
import { resolve } from "./document.js";
import { describeType, disclosure, fieldList, hasFields } from "./fields.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Route } from "../lib/types.js" */
/** @import { AsyncApi, Channel, Message } from "./document.js" */

/** A channel with more begins as a list of them. */
const MOST_MESSAGES_OPEN = 2;

/** @param {string} channel */
const address = (channel) => `#/messages?${new URLSearchParams({ channel })}`;

/** @param {string} [text] */
const paragraphs = (text = "") => text.split("\n\n").map((words) => words && h("p", {}, ...withCode(words)));

/** @param {Route} route */
export function showMessages({ query, signal, fail }) {
  const content = h("div", { class: "messages" });
  const load = async () => {
    /** @type {AsyncApi} */
    const api = await json("/asyncapi.json", { base: ".", signal });
    const chosen = query.get("channel") ?? "";
    const channel = Object.values(api.channels).find(({ title }) => title === chosen);
    if (chosen && !channel) throw new Error(`there is no channel ${chosen}`);
    const article = channel ? channelArticle(api, channel) : overview(api);
    fill(content, ...channelChoices(api, chosen), h("article", { class: "stack" }, ...article));
  };
  coalescedTask(load, { signal, onError: fail })();
  return h(
    "div",
    { class: "page wide" },
    h(
      "header",
      {},
      h("div", {}, h("h1", {}, "Messages"), h("p", {}, "What each queue holds, from the AsyncAPI document.")),
      row(linkButton("System", "#/system", "system"), outwardLink("asyncapi.json", "asyncapi.json")),
    ),
    content,
  );
}

/**
 * Links for a wide screen, and a menu for a narrow one.
 * @param {AsyncApi} api
 * @param {string} chosen
 */
function channelChoices({ channels }, chosen) {
  /** @type {(href: string, isCurrent: boolean, label: Child) => HTMLElement} */
  const link = (href, isCurrent, label) => h("a", { href, "aria-current": isCurrent && "page" }, label);
  const links = (/** @type {boolean} */ isPublic) =>
    Object.values(channels)
      .filter((channel) => !!channel["x-public"] === isPublic)
      .map(({ title }) => link(address(title), title === chosen, h("code", {}, title)));
  const list = h(
    "nav",
    { "aria-label": "Channels" },
    link("#/messages", !chosen, "Overview"),
    h("h2", {}, "Public"),
    ...links(true),
    h("h2", {}, "Internal"),
    ...links(false),
  );

  const labels = Object.values(channels).map((channel) => [channel.title, `${channel.title} (${audience(channel)})`]);
  const menu = select({ "": "Overview", ...Object.fromEntries(labels) }, chosen);
  menu.ariaLabel = "Channel";
  menu.addEventListener("change", () => location.assign(menu.value ? address(menu.value) : "#/messages"));
  return [list, menu];
}

/** @param {Channel} channel */
const audience = (channel) => (channel["x-public"] ? "public" : "internal");

/** @param {AsyncApi} api */
function overview({ info, channels }) {
  const items = Object.values(channels)
    .filter((channel) => channel["x-public"])
    .map(({ title, description }) =>
      h("li", {}, h("a", { href: address(title) }, h("code", {}, title), ...paragraphs(description).slice(0, 1))),
    );
  return [
    h("section", { class: "card stack" }, ...paragraphs(info.description)),
    h("h2", {}, "Public channels"),
    h("ul", { class: "card channels" }, ...items),
  ];
}

/**
 * @param {AsyncApi} api
 * @param {Channel} channel
 */
function channelArticle(api, channel) {
  const title = h("code", {}, channel.title);
  const pill = channel["x-public"] ? statusPill("running", "Public") : statusPill("finished", "Internal");
  const facts = channelFacts(api, channel).map(([term, ...value]) => [h("dt", {}, term), h("dd", {}, ...value)]);
  const messages = Object.entries(channel.messages ?? {}).map(([name, given]) => {
    const message = resolve(api, given);
    const remark = h("span", { class: "muted" }, ...withCode(message.summary ?? ""));
    return disclosure(message.title ?? name, () => messageBody(api, message), remark);
  });
  for (const message of messages) message.open = messages.length <= MOST_MESSAGES_OPEN;
  return [
    h(
      "section",
      { class: "card stack" },
      h("h2", {}, title, pill),
      ...paragraphs(channel.description),
      h("dl", { class: "facts" }, ...facts.flat()),
    ),
    ...messages.map((message) => h("section", { class: "card message" }, message)),
  ];
}

/**
 * @param {AsyncApi} api
 * @param {Channel} channel
 * @returns {Child[][]} Each is a term, and then what is said of it.
 */
function channelFacts(api, channel) {
  const { address: name, parameters = {}, bindings } = channel;
  /** @type {Child[][]} */
  const facts = [];
  if (name && name !== channel.title)
    facts.push([bindings?.amqp?.is === "queue" ? "Name" : "Routing key", h("code", {}, name)]);
  for (const [parameter, { description = "", enum: values = [] }] of Object.entries(parameters)) {
    facts.push([h("code", {}, `{${parameter}}`), ...withCode(description), " ", h("code", {}, values.join(" | "))]);
  }
  if (channel["x-sent-by"]?.length) facts.push(["Sent by", listServices(channel["x-sent-by"])]);
  if (channel["x-bound-to"]?.length) facts.push(["Bound to", h("code", {}, channel["x-bound-to"].join("\n"))]);
  if (channel["x-taken-by"]?.length) facts.push(["Taken by", listServices(channel["x-taken-by"])]);
  const operation = Object.values(api.operations).find(
    (operation) => operation.reply && resolve(api, operation.channel).title === channel.title,
  );
  const replies = operation?.reply?.channel && resolve(api, operation.reply.channel).title;
  if (replies) facts.push(["Answered on", h("a", { href: address(replies) }, "The queue in its reply_to")]);
  return facts;
}

/**
 * @param {AsyncApi} api
 * @param {Message} message
 */
function messageBody(api, { description, payload, headers, bindings, examples = [] }) {
  const type = bindings?.amqp?.messageType;
  const parts = [...paragraphs(description), type && h("p", {}, "Its AMQP type is ", h("code", {}, type), ".")];
  /** @type {Child[]} */
  const sections = [];
  for (const { name, payload, headers } of examples) {
    sections.push(h("h3", {}, "Example", examples.length > 1 && h("small", {}, ` ${name}`)));
    if (headers) sections.push(h("pre", { tabindex: 0 }, `Headers: ${JSON.stringify(headers, null, 2)}`));
    sections.push(h("pre", { tabindex: 0 }, JSON.stringify(payload, null, 2)));
  }
  if (payload) {
    const body = hasFields(api, payload) ? fieldList(api, payload) : [h("p", {}, describeType(api, payload))];
    sections.push(h("h3", {}, "Body"), ...body);
  }
  if (headers && hasFields(api, headers)) sections.push(h("h3", {}, "Headers"), ...fieldList(api, headers));
  return [...parts, ...sections];
}
