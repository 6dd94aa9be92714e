// The frame around every view, and the hash routes that choose one: `#/section`, `#/section/id` and `#/section?query`.

import { showAliens } from "./aliens/view.js";
import { showChain } from "./games/chain.js";
import { showGames } from "./games/list.js";
import { h } from "./lib/dom.js";
import { healthBanner } from "./lib/health.js";
import { icon } from "./lib/icons.js";
import { themeButton } from "./lib/theme.js";
import { errorPage } from "./lib/widgets.js";
import { showLife } from "./life/view.js";
import { showMessages } from "./messages/view.js";
import { showStudies } from "./studies/view.js";
import { showSystem } from "./system/view.js";
import { showThree } from "./three/view.js";

/** @import { Route } from "./lib/types.js" */

/**
 * @typedef {object} Section
 * @property {"life" | "three" | "aliens" | "studies" | "games" | "system"} name Of its tab.
 * @property {string} title
 * @property {(route: Route) => Node} show
 */

/** @type {Section[]} */
const SECTIONS = [
  { name: "life", title: "Life", show: showLife },
  { name: "three", title: "Three", show: showThree },
  { name: "aliens", title: "Aliens", show: showAliens },
  { name: "studies", title: "Studies", show: (route) => showStudies("census", route) },
  { name: "games", title: "Games", show: (route) => (route.id ? showChain(route.id, route) : showGames(route)) },
  { name: "system", title: "System", show: showSystem },
];
/** @type {(Section & {address: string})[]} These have no tab of their own, and lie under another's. */
const SUBSECTIONS = [
  { address: "messages", name: "system", title: "Messages", show: showMessages },
  { address: "census", name: "studies", title: "Census", show: (route) => showStudies("census", route) },
  { address: "trials", name: "studies", title: "Trials", show: (route) => showStudies("trials", route) },
];
const GAMES = ["life", "three", "aliens", "studies"];

const tabs = new Map(SECTIONS.map(({ name, title }) => [name, h("a", { href: `#/${name}` }, icon(name), title)]));
const main = h("main", { tabindex: -1 });
let currentView = new AbortController();

function navigate() {
  currentView.abort();
  currentView = new AbortController();
  const { signal } = currentView;
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name = "life", id] = path ? path.split("/") : [];
  const section =
    SUBSECTIONS.find(({ address }) => address === name) ?? SECTIONS.find((section) => section.name === name);
  for (const [name, tab] of tabs) tab.ariaCurrent = name === section?.name ? "page" : null;
  document.title = section ? `${section.title} · Warren` : "Warren";
  document.documentElement.dataset.section = section?.name;
  if (!section) return main.replaceChildren(errorPage("There is no such page."));

  // A game's tab leads back to the game that was open in it.
  const remember = (/** @type {string} */ id) => {
    const address = `#/${name}${id && `/${id}`}`;
    if (GAMES.includes(section.name)) tabs.get(section.name)?.setAttribute("href", address);
    return address;
  };
  let ownAddress = location.hash;
  const setAddress = (/** @type {string} */ address) => {
    // The address changes a moment before the view is left, and the view must not put its own back.
    if (signal.aborted || location.hash !== ownAddress || address === ownAddress) return;
    history.replaceState(null, "", address);
    ownAddress = location.hash;
  };
  /** @type {Route} */
  const route = {
    id: id ? encodeURIComponent(id) : undefined,
    query: new URLSearchParams(query),
    signal,
    setAddress,
    adopt(id) {
      if (!signal.aborted) setAddress(remember(id));
    },
    showName(name) {
      if (!signal.aborted) document.title = `${name || section.title} · Warren`;
    },
    fail(error) {
      if (signal.aborted) return;
      currentView.abort();
      remember("");
      main.replaceChildren(errorPage(error));
    },
  };
  remember(route.id ?? "");
  const hadFocus = main.contains(document.activeElement);
  main.replaceChildren(section.show(route));
  if (hadFocus) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

document.body.replaceChildren(
  h(
    "header",
    { class: "masthead" },
    h("a", { class: "brand", href: "#/life" }, h("img", { src: "web/icon.svg", alt: "" }), "Warren"),
    h("nav", { "aria-label": "Sections" }, ...tabs.values()),
    themeButton(),
  ),
  healthBanner(),
  main,
);
addEventListener("hashchange", navigate);
navigate();
