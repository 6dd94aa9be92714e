// Any game's events, as a sequence diagram and as a chain, and what can be done with them: verify, export and delete.

import { file, json, request, save } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { clockTime, counted, exact, shortId } from "../lib/format.js";
import { fileStem, reasonNotice, statusPill } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { follow } from "../lib/live.js";
import { nameBox } from "../lib/name.js";
import { coalescedTask } from "../lib/pacing.js";
import { button, errorLine, linkButton, openDialog, row, segmented } from "../lib/widgets.js";
import { describeGame, eventFields, hasOwnView, titleOf } from "./describe.js";
import { sequenceDiagram } from "./sequence.js";

/** @import { Verification } from "../lib/schemas.js" */
/** @import { GameEvent, Route, Summary } from "../lib/types.js" */

const PAGE = 50;
/** @type {{value: "sequence" | "chain", label: string}[]} */
const VIEWS = [
  { value: "sequence", label: "Sequence" },
  { value: "chain", label: "Chain" },
];

/**
 * @param {string} id
 * @param {Route} route
 */
export function showChain(id, route) {
  const { signal } = route;
  const errors = errorLine();
  const notice = reasonNotice();
  const rename = async (/** @type {string} */ text) =>
    accept(await json(`/games/${id}`, { method: "PATCH", body: { name: text } }));
  const name = nameBox("", (text) => errors.attempt(() => rename(text)));
  const kind = h("span", { class: "unseen" });
  const status = h("span");
  const title = h("h1", {}, kind, name.element, h("code", { title: id }, shortId(id)), status);
  let stem = "";
  const description = h("p");
  const verdict = h("div", { class: "verdict", role: "status" });
  const events = eventPages(id, errors.show, signal);
  const sequence = sequenceDiagram(id, errors.show, signal);
  const chain = h("div", { class: "stack" }, h("section", { class: "card" }, events.list), events.pager);
  const viewChoice = h("div");
  const showView = (/** @type {"sequence" | "chain"} */ view) => {
    sequence.element.hidden = view !== "sequence";
    chain.hidden = view !== "chain";
  };
  const chooseView = (/** @type {"sequence" | "chain"} */ view) => {
    fill(viewChoice, segmented("View", VIEWS, view, showView));
    showView(view);
  };
  chooseView("sequence");

  /** @param {{all?: true}} [query] Without `all`, the server replays only a sample of a study. */
  const check = async (query) => {
    fill(verdict);
    /** @type {Verification} */
    const verification = await json(`/games/${id}/verify`, { query, signal });
    const { valid, events: sound, reason, sampled } = verification;
    const bad = verification.sequence ?? 0;
    const replayed = sampled ? "a sample of its work gives the same results" : "the rules gives the same game";
    const replayAll = button("Replay all", { onClick: () => errors.attempt(() => check({ all: true }), verify) });
    verdict.classList.toggle("broken", !valid);
    const [headline, detail] = valid
      ? ["The chain is sound.", `${counted(sound, "event")}: every link and hash holds, and replaying ${replayed}.`]
      : [`Event ${exact(bad)} is bad:`, reason];
    fill(verdict, icon(valid ? "shield" : "warning"), h("span", {}, h("strong", {}, headline), " ", detail));
    if (valid && sampled) verdict.append(replayAll);
    events.mark(sound, valid ? undefined : bad);
    chooseView("chain");
  };
  const verify = button("Verify", { icon: "shield", kind: "primary", onClick: () => errors.attempt(check, verify) });
  const open = linkButton("Open", "#/games", "play");
  const download = button("Export", {
    icon: "download",
    onClick: () => errors.attempt(() => exportChain(id, stem, signal), download),
  });
  const remove = button("Delete", { icon: "trash", kind: "bare", onClick: () => confirmDeletion(id, signal) });

  const accept = follow(id, route, {
    onActivity: (/** @type {Summary} */ summary) => {
      description.textContent = describeGame(summary);
      name.show(summary.name ?? "");
      stem = fileStem(summary, "game");
    },
    onSummary: (/** @type {Summary} */ summary) => {
      kind.textContent = titleOf(summary.game);
      name.element.placeholder = titleOf(summary.game);
      fill(status, statusPill(summary.status));
      open.hidden = !hasOwnView(summary.game);
      open.href = `#/${summary.game}/${id}`;
      notice.update(summary);
      events.grow(summary.sequence + 1);
      sequence.update(summary);
    },
  });
  return h(
    "div",
    { class: "page" },
    h("header", {}, h("div", {}, title, description), row(viewChoice, verify, open, download, remove)),
    errors.element,
    notice.element,
    verdict,
    sequence.element,
    chain,
  );
}

/**
 * @param {string} id
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 */
function eventPages(id, onError, signal) {
  let first = 0;
  let length = 0;
  let sound = 0;
  /** @type {number | undefined} */
  let bad;
  const list = h("ol", { class: "chain" });
  const place = h("span", { class: "muted" });
  const lastPage = () => Math.floor((length - 1) / PAGE) * PAGE;

  const render = () => {
    for (const [index, item] of [...list.children].entries()) {
      item.classList.toggle("sound", first + index < sound);
      item.classList.toggle("bad", first + index === bad);
    }
    place.textContent = `${exact(first)} to ${exact(Math.min(first + PAGE, length) - 1)} of ${counted(length, "event")}`;
    pager.hidden = length <= PAGE;
    for (const made of earlier) made.disabled = first === 0;
    for (const made of later) made.disabled = first === lastPage();
  };
  const load = coalescedTask(
    async () => {
      const page = first;
      const from = first + list.children.length;
      const limit = Math.min(first + PAGE, length) - from;
      if (limit <= 0) return;
      /** @type {GameEvent[]} */
      const events = await json(`/games/${id}/events`, {
        query: { after: from ? from - 1 : undefined, limit },
        signal,
      });
      if (page === first && from === first + list.children.length) list.append(...events.map(eventItem));
      render();
    },
    { signal, onError },
  );
  const showPageOf = (/** @type {number} */ sequence) => {
    first = Math.floor(sequence / PAGE) * PAGE;
    fill(list);
    render();
    load();
  };
  const earlier = [
    button("First", { onClick: () => showPageOf(0) }),
    button("Earlier", { onClick: () => showPageOf(first - PAGE) }),
  ];
  const later = [
    button("Later", { onClick: () => showPageOf(first + PAGE) }),
    button("Last", { onClick: () => showPageOf(lastPage()) }),
  ];
  const pager = h("div", { class: "row pager", hidden: true }, place, ...earlier, ...later);

  return {
    list,
    pager,
    /** @param {number} events */
    grow(events) {
      length = events;
      render();
      load();
    },
    /** @type {(soundEvents: number, badSequence: number | undefined) => void} */
    mark(soundEvents, badSequence) {
      sound = soundEvents;
      bad = badSequence;
      if (bad === undefined) render();
      else showPageOf(bad);
    },
  };
}

/** @param {GameEvent} event */
function eventItem(event) {
  const fields = eventFields(event).map(({ name, value }) => h("span", {}, `${name} `, h("b", {}, value)));
  const summary = h(
    "summary",
    {},
    h("span", { class: "sequence" }, exact(event.sequence)),
    h("strong", {}, event.type),
    h("span", { class: "gist" }, ...fields),
    h("time", { datetime: event.created }, clockTime(event.created)),
    h("code", { title: event.hash }, event.hash.slice(0, 8)),
  );
  const whole = h("pre", { tabindex: 0 });
  // An event can hold thousands of cells, so its text is made when it is opened.
  const ontoggle = () => fill(whole, JSON.stringify(event, null, 2));
  return h("li", {}, h("details", { ontoggle }, summary, whole));
}

/**
 * Saves the game with its boards or map, as `warren verify` and `warren import` read it.
 * @param {string} id
 * @param {string} stem Of the file's name.
 * @param {AbortSignal} signal
 */
async function exportChain(id, stem, signal) {
  save(await file(`/games/${id}/export`, { signal }), `${stem}.jsonl`);
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
function confirmDeletion(id, signal) {
  const errors = errorLine();
  const remove = async () => {
    await request(`/games/${id}`, { method: "DELETE" });
    location.hash = "#/games";
  };
  const dialog = openDialog(
    { title: "Delete this game?", name: "confirm", signal },
    h("p", { class: "muted" }, "Its events and files are removed for good."),
    errors.element,
    row(
      button("Keep it", { onClick: () => dialog.close() }),
      button("Delete", { kind: "danger", onClick: () => errors.attempt(remove) }),
    ),
  );
}
