// Recent games, with a search and filters. Those and the page are in the address.

import { json } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { ago, counted, shortId } from "../lib/format.js";
import { statusPill } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { coalescedTask, poll } from "../lib/pacing.js";
import { errorLine, linkButton, row, searchBox, segmented, select } from "../lib/widgets.js";
import { describeGame, hasOwnView, TITLES, titleOf } from "./describe.js";
import { boardThumbnails } from "./thumbnails.js";

/** @import { GamePage } from "../lib/schemas.js" */
/** @import { Route, Summary } from "../lib/types.js" */

const GAMES = /** @type {const} */ (["life", "three", "aliens"]);
const PAGE = 25;
const POLL_MS = 2_000;
const STATUSES = {
  "": "Any status",
  running: "Running",
  paused: "Paused",
  waiting: "Waiting",
  finished: "Finished",
  failed: "Failed",
};

/** @param {Record<string, string | undefined>} query */
function address(query) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length ? `#/games?${new URLSearchParams(given)}` : "#/games";
}

/** @param {Route} route */
export function showGames({ query, signal, setAddress }) {
  const [q, game, status, cursor] = ["q", "game", "status", "cursor"].map((name) => query.get(name) || undefined);
  let wanted = { q, game, status, cursor };
  const showThumbnail = boardThumbnails(signal);
  const emptyTitle = h("h2");
  const errors = errorLine();
  const list = h("ul", { class: "games" });
  const pager = h("div", { class: "row pager" });
  const empty = h(
    "div",
    { class: "blank", hidden: true },
    emptyTitle,
    row(
      ...GAMES.map((name) => linkButton(`Play ${TITLES[name]}`, `#/${name}`)),
      linkButton("Start a study", "#/studies"),
    ),
  );
  /** @type {Map<string, ReturnType<typeof gameRow>>} Rows are kept, so that one with the focus does not lose it. */
  let rows = new Map();
  const arrange = whenChanged(() => fill(list, ...[...rows.values()].map(({ element }) => element)));
  const showPager = whenChanged((/** @type {(string | false)[]} */ [newest, older]) =>
    fill(pager, newest && linkButton("Newest", newest), older && linkButton("Older", older)),
  );

  const load = coalescedTask(
    async () => {
      /** @type {Omit<GamePage, "games"> & {games: Summary[]}} */
      const { games, next } = await json("/games", { query: { ...wanted, limit: PAGE }, signal });
      rows = new Map(
        games.map((summary) => [summary.gameId, rows.get(summary.gameId) ?? gameRow(summary, showThumbnail)]),
      );
      for (const summary of games) rows.get(summary.gameId)?.update(summary);
      arrange([...rows.keys()]);
      showPager([
        !!wanted.cursor && address({ ...wanted, cursor: undefined }),
        !!next && address({ ...wanted, cursor: next }),
      ]);
      emptyTitle.textContent = wanted.q ? "No game has such a name" : "No games here yet";
      empty.hidden = games.length > 0;
      fill(errors.element);
    },
    { signal, onError: errors.show },
  );
  poll(load, POLL_MS, signal);

  const filter = (/** @type {Partial<typeof wanted>} */ change) => {
    wanted = { ...wanted, ...change, cursor: undefined };
    setAddress(address(wanted));
    load();
  };
  const kinds = Object.entries({ "": "All", ...TITLES }).map(([value, label]) => ({ value, label }));
  const statuses = select(STATUSES, status);
  statuses.ariaLabel = "Status";
  statuses.addEventListener("change", () => filter({ status: statuses.value || undefined }));
  return h(
    "div",
    { class: "page" },
    h(
      "header",
      {},
      h("div", {}, h("h1", {}, "Games"), h("p", {}, "Each is a chain of hashed events that you can verify.")),
      row(
        searchBox("Find a game", (text) => filter({ q: text || undefined }), q).element,
        segmented("Game", kinds, game ?? "", (chosen) => filter({ game: chosen || undefined })),
        statuses,
      ),
    ),
    h("section", { class: "card" }, errors.element, list, empty),
    pager,
  );
}

/**
 * @param {Summary} first
 * @param {ReturnType<typeof boardThumbnails>} showThumbnail
 */
function gameRow({ game, gameId, created }, showThumbnail) {
  const badge = hasOwnView(game)
    ? h("span", { class: `badge ${game}` }, icon(game))
    : h("span", { class: "badge" }, icon("service"));
  const name = h("strong");
  const description = h("span", { class: "standing" });
  const status = h("span");
  const length = h("span");
  const time = h("time", { datetime: created, title: new Date(created).toLocaleString() });
  const element = h(
    "li",
    {},
    h(
      "a",
      { class: "open", href: `#/${hasOwnView(game) ? game : "games"}/${gameId}` },
      badge,
      h("span", {}, name, " ", h("code", {}, shortId(gameId)), description),
    ),
    status,
    time,
    h("a", { class: "events", href: `#/games/${gameId}` }, icon("chain"), length),
  );
  const update = (/** @type {Summary} */ summary) => {
    name.textContent = summary.name ?? titleOf(game);
    if (summary.game === "life") showThumbnail(badge, summary);
    description.textContent = describeGame(summary);
    fill(status, statusPill(summary.status));
    length.textContent = counted(summary.sequence + 1, "event");
    time.textContent = ago(created);
  };
  return { element, update };
}
