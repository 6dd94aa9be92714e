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
import { showSystem } from "./system/view.js";
import { showThree } from "./three/view.js";

/** @import { Route } from "./lib/types.js" */

/** @type {{name: "life" | "three" | "aliens" | "games" | "system", title: string, show: (route: Route) => Node}[]} */
const SECTIONS = [
  { name: "life", title: "Life", show: showLife },
  { name: "three", title: "Three", show: showThree },
  { name: "aliens", title: "Aliens", show: showAliens },
  { name: "games", title: "Games", show: (route) => (route.id ? showChain(route.id, route) : showGames(route)) },
  { name: "system", title: "System", show: showSystem },
];
/** It has no tab of its own, and lies under System's. */
const MESSAGES = { name: /** @type {const} */ ("system"), title: "Messages", show: showMessages };
const GAMES = ["life", "three", "aliens"];

const tabs = new Map(SECTIONS.map(({ name, title }) => [name, h("a", { href: `#/${name}` }, icon(name), title)]));
const main = h("main", { tabindex: -1 });
let currentView = new AbortController();

function navigate() {
  currentView.abort();
  currentView = new AbortController();
  const { signal } = currentView;
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, id] = path.split("/");
  const section = name === "messages" ? MESSAGES : SECTIONS.find((section) => section.name === (name || "life"));
  for (const [name, tab] of tabs) tab.ariaCurrent = name === section?.name ? "page" : null;
  document.title = section ? `${section.title} · Warren` : "Warren";
  document.documentElement.dataset.section = section?.name;
  if (!section) return main.replaceChildren(errorPage("There is no such page."));

  // A game's tab leads back to the game that was open in it.
  const remember = (/** @type {string} */ id) => {
    const address = `#/${section.name}${id && `/${id}`}`;
    if (GAMES.includes(section.name)) tabs.get(section.name)?.setAttribute("href", address);
    return address;
  };
  /** @type {Route} */
  const route = {
    id: id ? encodeURIComponent(id) : undefined,
    query: new URLSearchParams(query),
    signal,
    adopt(id) {
      if (!signal.aborted) history.replaceState(null, "", remember(id));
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
