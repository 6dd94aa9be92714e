// The objects of a census, a page at a time, since there may be thousands. The search and order are in the address.

import { fill, h, refill, whenChanged } from "../lib/dom.js";
import { counted, exact, percent, roughly } from "../lib/format.js";
import { button, segmented } from "../lib/widgets.js";
import { objectPictures } from "../life/pictures.js";

/** @import { CensusObject } from "../lib/schemas.js" */
/** @import { Route, WholeCensus } from "../lib/types.js" */

/** It fills the last row, with two to six in a row. */
const PAGE = 60;
/** @type {{value: "commonest" | "rarest", label: string}[]} */
const ORDERS = [
  { value: "commonest", label: "Commonest" },
  { value: "rarest", label: "Rarest" },
];

/**
 * @param {Route} route
 * @param {(index: number, control: HTMLElement) => void} openSoup
 * @param {(error: unknown) => void} onError
 */
export function objectGallery({ id, query, signal, setAddress }, openSoup, onError) {
  /** @type {WholeCensus | undefined} */
  let summary;
  /** @type {"commonest" | "rarest"} */
  let order = query.get("order") === "rarest" ? "rarest" : "commonest";
  let page = Math.max(Number.parseInt(query.get("page") ?? "", 10) || 1, 1) - 1;
  /** @type {Map<string, ReturnType<typeof objectCard>>} Those on show, by apgcode. */
  let cards = new Map();

  const pictureOf = objectPictures(onError, signal);
  const search = h("input", {
    type: "text",
    value: query.get("find") ?? "",
    placeholder: "Name or apgcode",
    "aria-label": "Find an object",
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => turnTo(0),
  });
  const list = h("ol", { class: "objects" });
  const blank = h("p", { class: "blank muted", role: "status" });
  const place = h("span", { class: "muted" });
  const previous = button("Previous", { onClick: () => turnTo(page - 1) });
  const next = button("Next", { onClick: () => turnTo(page + 1) });
  const pager = h("div", { class: "row pager", hidden: true }, place, previous, next);
  const scroller = h("div", { class: "gallery" }, list, blank, pager);
  const arrange = whenChanged(() => refill(list, ...[...cards.values()].map(({ element }) => element)));
  const showBlank = whenChanged((/** @type {string} */ text) => fill(blank, text));

  function draw() {
    if (!summary) return;
    const found = matching(summary.result.objects, search.value);
    const lastPage = Math.max(Math.ceil(found.length / PAGE) - 1, 0);
    page = Math.min(Math.max(page, 0), lastPage);
    const first = page * PAGE;
    const shown = (order === "rarest" ? found.toReversed() : found).slice(first, first + PAGE);
    const cardOf = (/** @type {CensusObject} */ object) =>
      cards.get(object.apgcode) ?? objectCard(object, pictureOf(object.apgcode), openSoup);
    cards = new Map(shown.map((object) => [object.apgcode, cardOf(object)]));
    for (const object of shown) cards.get(object.apgcode)?.update(object, summary.result.totalObjects);
    arrange([...cards.keys()]);

    showBlank(found.length ? "" : describeBlank(summary));
    place.textContent = `${exact(first + 1)} to ${exact(first + shown.length)} of ${counted(found.length, "kind")}`;
    pager.hidden = lastPage === 0;
    previous.ariaDisabled = `${page === 0}`;
    next.ariaDisabled = `${page === lastPage}`;
  }

  /** @param {number} wanted */
  function turnTo(wanted) {
    page = wanted;
    draw();
    scroller.scrollTo(0, 0);
    const kept = new URLSearchParams();
    if (search.value) kept.set("find", search.value);
    if (order === "rarest") kept.set("order", order);
    if (page) kept.set("page", `${page + 1}`);
    setAddress(`#/census/${id}${kept.size ? `?${kept}` : ""}`);
  }

  const orders = segmented("Order", ORDERS, order, (chosen) => {
    order = chosen;
    turnTo(0);
  });
  const hint = h("small", {}, "Click an object to watch a soup make it.");
  const toolbar = h("div", { class: "toolbar" }, search, hint, orders);
  return {
    elements: [toolbar, scroller],
    /** @param {WholeCensus} latest */
    show(latest) {
      summary = latest;
      draw();
    },
  };
}

/** @type {(objects: CensusObject[], typed: string) => CensusObject[]} */
function matching(objects, typed) {
  const words = typed.trim().toLowerCase();
  if (!words) return objects;
  return objects.filter(({ apgcode, name }) => apgcode.includes(words) || name?.toLowerCase().includes(words));
}

/** @param {WholeCensus} summary */
function describeBlank({ status, result }) {
  if (result.objects.length) return "No object has that in its name or apgcode.";
  if (!result.done) return status === "running" ? "The first soups are being played…" : "No soup was played.";
  if (result.unsettledTotal === result.done) return "No soup has settled, so there is nothing to count.";
  return "The soups that settled have all died out.";
}

/**
 * @param {CensusObject} first
 * @param {HTMLElement} picture
 * @param {(index: number, control: HTMLElement) => void} openSoup
 */
function objectCard({ apgcode, name, samples }, picture, openSoup) {
  let [sample = 0] = samples;
  const count = h("b");
  const rarity = h("span");
  const meter = h("span", { class: "meter" });
  /** @type {HTMLElement} */
  const open = h(
    "button",
    { type: "button", class: "object", "data-key": apgcode, onclick: () => openSoup(sample, open) },
    picture,
    h("strong", { class: !name && "unnamed" }, name ?? "Unnamed"),
    h("code", {}, apgcode),
    h("span", { class: "count" }, count, rarity),
    meter,
  );
  /** @type {(object: CensusObject, totalObjects: number) => void} */
  const update = (object, totalObjects) => {
    const share = object.count / totalObjects;
    sample = object.samples[0] ?? sample;
    count.textContent = object.count < 1e6 ? exact(object.count) : roughly(object.count);
    rarity.textContent = share >= 0.01 ? percent(share) : `1 in ${roughly(1 / share)}`;
    // On a logarithmic scale, since counts span many powers of ten.
    meter.style.setProperty("--share", `${Math.log(object.count + 1) / Math.log(totalObjects + 1)}`);
    open.title = `${apgcode}\n${exact(object.count)} of ${exact(totalObjects)} objects\nOpen soup ${exact(sample)} in Life`;
  };
  return { element: h("li", {}, open), update };
}
