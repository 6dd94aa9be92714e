// What heads any study: its question, how far it has got, and which workers are taking part.

import { file, json, save } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { brief, duration } from "../lib/format.js";
import { chainLink, fileStem, reasonNotice, statusPill } from "../lib/game.js";
import { follow } from "../lib/live.js";
import { button, errorLine, figure } from "../lib/widgets.js";
import { workerList } from "./workers.js";

/** @import { Route, StudySummary } from "../lib/types.js" */

/** @typedef {{title: string, details: string[]}} Question */

/** How far back the workers' shares of a reopened study reach. There is about one event a second. */
const BACKLOG_EVENTS = 300;

/**
 * Follows a study until the view is left.
 * @template {StudySummary} Study
 * @param {string} id
 * @param {Route} route
 * @param {object} kind
 * @param {Study["game"]} kind.game
 * @param {"Soups" | "Trials"} kind.plays
 * @param {{label: string, path: string, query?: Record<string, string>}} kind.csv
 * @param {HTMLElement[]} kind.figures They stand between the plays done and their rate.
 * @param {(summary: Study) => Question} kind.describe
 * @param {(summary: Study) => void} kind.onSummary
 */
export function followStudy(id, route, { game, plays, csv, figures, describe, onSummary }) {
  /** @type {Study["name"]} */
  let name;
  const errors = errorLine();
  const notice = reasonNotice();
  const chain = chainLink();
  const workers = workerList();
  const title = h("span", {}, "Loading…");
  const status = h("span", { role: "status" });
  const details = h("p", { class: "muted" });
  const done = figure(plays);
  const rate = figure(`${plays} a second`);
  const bar = h("progress", { max: 1, value: 0, "aria-label": `${plays} done` });
  const timing = h("span", { class: "timing" });

  const cancel = button("End now", {
    onClick: () => errors.attempt(async () => accept(await json(`/${game}/${id}/cancel`, { method: "POST" })), cancel),
  });
  cancel.title = "Cancel the rest, and keep the result so far";
  cancel.hidden = true;
  const saveCsv = async () =>
    save(await file(csv.path, { query: csv.query }), `${fileStem({ gameId: id, name }, game)}.csv`);
  const download = button(csv.label, { icon: "download", onClick: () => errors.attempt(saveCsv, download) });

  // Text that is left alone can be selected, to copy a seed.
  const showQuestion = whenChanged((/** @type {Question} */ question) => {
    fill(title, question.title);
    fill(details, question.details.join(" · "));
  });
  const showStatus = whenChanged((/** @type {Parameters<typeof statusPill>} */ pill) =>
    fill(status, statusPill(...pill)),
  );
  const accept = follow(id, route, {
    game,
    backlog: BACKLOG_EVENTS,
    onEvent: workers.count,
    onSummary: (/** @type {Study} */ summary) => {
      const { result } = summary;
      showQuestion(describe(summary));
      showStatus([summary.status, result.cancelled ? "Ended early" : undefined]);
      done.set(result.done, result.done < result.total ? `of ${brief(result.total)}` : "");
      bar.value = result.total ? result.done / result.total : 0;
      if (summary.status === "finished" && document.activeElement === cancel) download.focus();
      cancel.hidden = summary.status === "finished";
      notice.update(summary);
      chain.update(summary);
      onSummary(summary);
    },
    onActivity: (/** @type {Study} */ summary) => {
      name = summary.name;
      const perSecond = rateOf(summary);
      rate.set(perSecond && Number(perSecond.toPrecision(3)), summary.status === "finished" ? "on average" : "");
      timing.textContent = describeTiming(summary);
      workers.update(summary);
    },
  });

  const header = h(
    "header",
    { class: "study" },
    h("div", { class: "question" }, h("h1", {}, title, status), details),
    h("div", { class: "row" }, cancel, download),
    h("dl", { class: "figures" }, done.element, ...figures, rate.element),
    bar,
    h("div", { class: "crew" }, workers.element, timing),
  );
  return { heading: [header, errors.element, notice.element], errors, chainLink: chain.element };
}

/** @param {StudySummary} summary */
const elapsedMs = ({ created, updated }) => Math.max(Date.parse(updated) - Date.parse(created), 1);

/** @param {number} seconds A study is too long for its milliseconds to matter. */
const inWords = (seconds) =>
  seconds < 10 ? `${Math.max(Math.round(seconds * 10), 1) / 10} sec` : duration(seconds * 1000);

/** @param {StudySummary} summary */
function rateOf(summary) {
  if (summary.status === "finished") return (1000 * summary.result.done) / elapsedMs(summary);
  return summary.progress?.perSecond;
}

/** @param {StudySummary} summary */
function describeTiming(summary) {
  const { status, waitingFor, progress, result } = summary;
  if (status === "finished") return `Took ${inWords(elapsedMs(summary) / 1000)}`;
  if (status !== "running") return "";
  if (waitingFor) return `Waiting for ${waitingFor}`;
  if (!progress?.perSecond) return result.done ? "" : "Starting…";
  const seconds = Math.ceil((result.total - result.done) / progress.perSecond);
  return `About ${inWords(seconds)} left`;
}
