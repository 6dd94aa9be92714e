// One invasion, played back round by round, or followed while it runs.

import { file, json, save } from "../lib/api.js";
import { fill, h, prefersReducedMotion, whenChanged } from "../lib/dom.js";
import { brief, counted, exact } from "../lib/format.js";
import { chainLink, fileStem, reasonNotice, takeJustCreated, withActivity } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { follow } from "../lib/live.js";
import { coalescedTask, sleep } from "../lib/pacing.js";
import { button, errorLine, figure, warningList } from "../lib/widgets.js";
import { describeRound, fightLog } from "./log.js";
import { mapCanvas } from "./map.js";
import { InvasionRecord, MAX_ALIENS, MAX_CITIES, MAX_MOVES } from "./record.js";

/** @import { AliensSummary } from "../lib/schemas.js" */
/** @import { Route } from "../lib/types.js" */

/** Playback begins slowly, and quickens as the fights thin out. */
const FIRST_STOP_MS = 900;
const LAST_STOP_MS = 160;
const SPEED_UP_FACTOR = 0.9;
const CATCH_UP_EVERY_MS = 500;

/**
 * @param {string} id
 * @param {Route} route
 */
export function replay(id, route) {
  const { signal } = route;
  const record = new InvasionRecord(id, signal);
  /** @type {AliensSummary | undefined} */
  let newest;
  /** @type {AliensSummary | undefined} The one that the record has caught up with. */
  let summary;
  let playing = takeJustCreated(id) && !prefersReducedMotion();
  /** An index into `record.stops`: the round to show. Past the last index, the view follows the running game. */
  let stop = playing ? 0 : Infinity;
  let shownRound = -1;

  const errors = errorLine();
  const notice = reasonNotice();
  const chain = chainLink();
  const map = mapCanvas(signal);
  const log = fightLog(map.visit);
  const figures = {
    round: figure("Round"),
    standing: figure("Standing"),
    destroyed: figure("Destroyed"),
    aliens: figure("Aliens"),
  };
  const slider = h("input", { type: "range", min: 0, max: 0, "aria-label": "Replay" });
  const outcomeText = h("strong", { role: "status" });
  const warnings = warningList();
  const lastStop = () => record.stops.length - 1;

  /** @type {{round: number, moves: ReturnType<InvasionRecord["movesIn"]>} | undefined} Fetched while a round plays. */
  let prefetched;
  const advance = coalescedTask(
    async () => {
      const at = Math.min(stop, lastStop());
      const round = record.stops[at] ?? -1;
      const fetching = prefetched?.round === round ? prefetched.moves : record.movesIn(round);
      prefetched = undefined;
      const moves = await fetching;
      const milliseconds =
        playing && round > shownRound ? Math.max(FIRST_STOP_MS * SPEED_UP_FACTOR ** at, LAST_STOP_MS) : 0;
      map.show({ round, alienMoves: moves?.alienMoves ?? [], since: shownRound, milliseconds });
      shownRound = round;
      if (Math.min(stop, lastStop()) === at) slider.value = `${at}`;
      showCounts(round, moves?.alive);
      const next = record.stops[at + 1];
      if (!playing) return;
      if (next === undefined) return seek(Infinity, { play: false });
      prefetched = { round: next, moves: record.movesIn(next) };
      // A failure is handled where the promise is awaited. This only prevents an unhandled rejection before then.
      prefetched.moves.catch(() => {});
      await sleep(milliseconds || LAST_STOP_MS, signal);
      if (playing && stop === at) seek(at + 1, { play: true });
    },
    { signal, onError: errors.show },
  );

  /** @type {(to: number, options: {play: boolean}) => void} */
  function seek(to, { play }) {
    stop = to;
    playing = play;
    showPlay();
    advance();
  }

  /** @type {(round: number, alive: number | undefined) => void} */
  function showCounts(round, alive) {
    if (!summary) return;
    const { result, settings } = summary;
    const isLast = round === result.rounds;
    const fights = record.fightsBy(round);
    const isKnown = fights < record.fights.length || fights === result.destroyed;
    const destroyed = isLast ? result.destroyed : isKnown ? fights : undefined;
    figures.round.set(round < 0 ? undefined : round, `of ${brief(result.rounds)}`);
    figures.standing.set(destroyed === undefined ? undefined : result.cities - destroyed, `of ${brief(result.cities)}`);
    figures.destroyed.set(destroyed);
    figures.aliens.set(isLast ? result.survivors : alive, `of ${brief(settings.aliens)}`);
    slider.ariaValueText = describeRound(round);
    log.show(record.fights, fights);
    showOutcome(isLast ? describeOutcome(summary) : "");
  }
  const showOutcome = whenChanged((/** @type {string} */ text) => fill(outcomeText, text));

  const play = button("Replay", {
    kind: "primary",
    onClick: () => seek(stop >= lastStop() ? 0 : stop, { play: !playing }),
  });
  play.classList.add("play");
  const label = whenChanged((/** @type {string} */ text) =>
    fill(play, icon(text === "Pause" ? "pause" : "play"), h("span", {}, text)),
  );
  const showPlay = () => label(playing ? "Pause" : stop >= lastStop() ? "Replay" : "Play");
  slider.addEventListener("input", () =>
    seek(slider.valueAsNumber < lastStop() ? slider.valueAsNumber : Infinity, { play: false }),
  );

  const download = button("What is left", {
    icon: "download",
    onClick: () =>
      errors.attempt(
        async () => save(await file(`/aliens/${id}/map`), `${fileStem({ gameId: id, name: newest?.name }, "map")}.txt`),
        download,
      ),
  });
  download.title = "Download the cities that are left, as a map";
  const cancel = button("End now", {
    onClick: () => errors.attempt(async () => accept(await json(`/aliens/${id}/cancel`, { method: "POST" })), cancel),
  });
  cancel.hidden = true;

  const catchUp = coalescedTask(
    async () => {
      const goal = newest;
      if (!goal) return;
      await record.catchUp(goal);
      if (!summary && record.world) map.open(record.world);
      summary = goal;
      slider.max = `${lastStop()}`;
      // Before the landing has been recorded there is nothing to play yet.
      if (lastStop() > 0 || !playing) seek(stop, { play: playing });
    },
    { signal, onError: errors.show, everyMs: CATCH_UP_EVERY_MS },
  );
  const facts = h("span");
  const accept = follow(id, route, {
    game: "aliens",
    onActivity: (/** @type {AliensSummary} */ latest) => {
      const { rules, seed, fightAt } = latest.settings;
      facts.textContent = withActivity(`Rules ${rules} · ${fightAt} to a fight · seed ${seed}`, latest);
    },
    onSummary: (/** @type {AliensSummary} */ latest) => {
      newest = latest;
      warnings.show(caveats(latest));
      cancel.hidden = latest.status !== "running";
      notice.update(latest);
      chain.update(latest);
      catchUp();
    },
  });
  showPlay();

  const legend = h(
    "ul",
    { class: "legend" },
    ...["City", "Alien", "Destroyed"].map((name) => h("li", { class: name.toLowerCase() }, name)),
  );
  return {
    stage: [
      h("h1", { class: "unseen" }, "The alien invasion"),
      h(
        "div",
        { class: "toolbar" },
        h("div", { class: "transport" }, play, download, cancel),
        h("div", { class: "tools" }, legend, map.zoomButtons),
      ),
      errors.element,
      notice.element,
      warnings.element,
      map.element,
      h(
        "footer",
        {},
        h("dl", { class: "figures" }, ...Object.values(figures).map(({ element }) => element)),
        h("div", { class: "rounds" }, slider, h("p", {}, facts, outcomeText)),
      ),
    ],
    aside: [log.element, chain.element],
  };
}

/** @param {AliensSummary} summary */
function describeOutcome({ status, result }) {
  if (status !== "finished") return "";
  const { aliens, survivors, trapped } = result;
  const fates = [
    `${survivors ? exact(survivors) : "none"} survived`,
    `${exact(aliens - survivors - trapped)} died fighting`,
    ...(trapped ? [`${exact(trapped)} died trapped`] : []),
  ];
  const end = `${result.cancelled ? "Ended early" : "Over"} after ${counted(result.rounds, "round")}`;
  return `${end}. Of ${counted(aliens, "alien")}, ${fates.join(", ")}.`;
}

/** @param {AliensSummary} summary */
function caveats({ settings, result }) {
  const isDrawn = result.cities <= MAX_CITIES;
  return [
    ...settings.warnings,
    !isDrawn && `a map of more than ${exact(MAX_CITIES)} cities is not drawn`,
    isDrawn && settings.aliens > MAX_ALIENS && `aliens are drawn once no more than ${exact(MAX_ALIENS)} are left`,
    isDrawn && result.moves > MAX_MOVES && "this invasion is so long that its later rounds are shown without aliens",
  ].filter((caveat) => caveat !== false);
}
