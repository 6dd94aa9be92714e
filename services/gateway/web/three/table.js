// One game of Three: the players, the number between them, and the buttons of a person whose turn it is.

import { json } from "../lib/api.js";
import { fill, h, prefersReducedMotion } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { reasonNotice, takeJustCreated, withActivity } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { follow } from "../lib/live.js";
import { button, errorLine } from "../lib/widgets.js";
import { moveBubble, NAMES, signed } from "./moves.js";

/** @import { Player, ThreeEvent, ThreeSummary } from "../lib/schemas.js" */
/** @import { Route } from "../lib/types.js" */

/** The services finish a game in milliseconds, so its moves are shown at a pace that can be read. */
const MOVE_EVERY_MS = 700;
const ADDENDS = [-1, 0, 1];
/** @type {Record<string, number | undefined>} */
const KEYS = { "-": -1, 0: 0, "+": 1, "=": 1 };
const SEAT_LABELS = { auto: "Service", manual: "You", asked: "Service, when asked" };

/**
 * @param {string} id
 * @param {Route} route
 * @param {(summary: ThreeSummary) => void} onSummary
 */
export function table(id, route, onSummary) {
  const { signal } = route;
  /** @type {ThreeSummary | undefined} */
  let summary;
  /** @type {(ThreeEvent & {player: Player})[]} */
  const moves = [];
  /** Moves up to this sequence are shown without a pause. */
  let instantUpTo = takeJustCreated(id) ? 0 : undefined;
  let shownAt = 0;
  let timer = 0;

  const errors = errorLine();
  const notice = reasonNotice();
  const log = h("ol", { class: "moves", "aria-label": "Moves", "aria-live": "polite", tabindex: 0 });
  const number = h("p", { class: "number" });
  const prompt = h("p", { class: "prompt", role: "status" });
  const seats = { PLAYER_1: h("div", { class: "seat PLAYER_1" }), PLAYER_2: h("div", { class: "seat PLAYER_2" }) };
  const choices = h(
    "div",
    { class: "choices", role: "group", "aria-label": "Your move", hidden: true },
    ...ADDENDS.map((add) => button(signed(add), { onClick: () => play(add) })),
  );
  const replay = button("Replay", { icon: "reset", onClick: () => rewind() });
  replay.hidden = true;

  const seatOf = (/** @type {Player} */ player) =>
    summary?.settings[player === "PLAYER_1" ? "player1" : "player2"] ?? "auto";
  const isCaughtUp = () => summary?.result.moves === log.children.length - 1;
  const isOurTurn = () => isCaughtUp() && !!summary?.result.turn && seatOf(summary.result.turn) === "manual";

  /** @param {number} add */
  function play(add) {
    if (!isOurTurn()) return;
    // The person's own move is shown without the usual pause.
    shownAt = 0;
    errors.attempt(async () => accept(await json(`/three/${id}/moves`, { body: { add } })), choices);
  }

  function rewind() {
    instantUpTo = 0;
    fill(log);
    reveal();
  }

  function render() {
    const last = moves[log.children.length - 1];
    if (!summary || !last) return;
    const winner = isCaughtUp() ? summary.result.winner : null;
    const next = last.player === "PLAYER_1" ? "PLAYER_2" : "PLAYER_1";
    const people = [seatOf("PLAYER_1"), seatOf("PLAYER_2")].filter((seat) => seat === "manual").length;
    for (const player of /** @type {const} */ (["PLAYER_1", "PLAYER_2"])) {
      const seat = seatOf(player);
      fill(
        seats[player],
        icon(seat === "manual" ? "person" : "service"),
        h("strong", {}, NAMES[player]),
        h("small", {}, SEAT_LABELS[seat]),
      );
      seats[player].classList.toggle("active", player === (winner ?? next));
    }
    number.textContent = exact(last.moveValue);
    if (winner) {
      const verdict = people === 1 ? `You ${seatOf(winner) === "manual" ? "win" : "lose"}` : `${NAMES[winner]} wins`;
      prompt.textContent = `${verdict}, after ${counted(summary.result.moves, "move")}.`;
    } else if (isOurTurn())
      prompt.textContent = `${people === 1 ? "Your move" : NAMES[next]}: make it divide by three.`;
    else prompt.textContent = withActivity(`${NAMES[next]} to move…`, summary);
    prompt.classList.toggle("won", !!winner);
    choices.hidden = !people || !!winner;
    replay.hidden = !winner;
    // Unlike `disabled`, this keeps the focus from one turn to the next.
    for (const choice of choices.children) choice.ariaDisabled = `${!isOurTurn()}`;
  }

  /** Shows the moves that are due, and comes back for the rest. */
  function reveal() {
    clearTimeout(timer);
    for (const move of moves.slice(log.children.length)) {
      const isInstant = move.sequence <= (instantUpTo ?? 0) || prefersReducedMotion();
      const wait = isInstant ? 0 : shownAt + MOVE_EVERY_MS - performance.now();
      if (wait > 0) {
        timer = setTimeout(reveal, wait);
        break;
      }
      log.append(moveBubble(move.player, move));
      shownAt = performance.now();
    }
    log.scrollTop = log.scrollHeight;
    render();
  }
  signal.addEventListener("abort", () => clearTimeout(timer));

  const accept = follow(id, route, {
    game: "three",
    backlog: Infinity,
    onSummary: (/** @type {ThreeSummary} */ latest) => {
      summary = latest;
      instantUpTo ??= latest.sequence;
      notice.update(latest);
      onSummary(latest);
      render();
    },
    onActivity: (/** @type {ThreeSummary} */ latest) => {
      if (latest.waitingFor === summary?.waitingFor) return;
      summary = latest;
      render();
    },
    onEvent: (/** @type {ThreeEvent} */ { player, ...move }) => {
      if (!player) return;
      moves.push({ player, ...move });
      reveal();
    },
  });

  const press = (/** @type {KeyboardEvent} */ { key, target, ctrlKey, metaKey }) => {
    const add = KEYS[key];
    if (add !== undefined && !ctrlKey && !metaKey && !(target instanceof HTMLInputElement)) play(add);
  };
  document.addEventListener("keydown", press, { signal });

  return [
    notice.element,
    h("div", { class: "table" }, seats.PLAYER_1, number, seats.PLAYER_2),
    log,
    h("footer", {}, prompt, choices, replay, errors.element),
  ];
}
