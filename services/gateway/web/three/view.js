// The Game of Three: the table, and the form that starts a game.

import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chainLink, openCreatedGame } from "../lib/game.js";
import { button, codeBox, errorLine, field, form, panel, segmented, typedIn } from "../lib/widgets.js";
import { exampleMoves } from "./moves.js";
import { table } from "./table.js";

/** @import { Seat } from "../lib/schemas.js" */
/** @import { Route } from "../lib/types.js" */

/** Kept from one game to the next. */
const chosen = { player1: /** @type {Seat} */ ("auto"), player2: /** @type {Seat} */ ("auto") };
let chosenPause = "";

/** @param {{value?: string, player1: Seat, player2: Seat, intervalMs?: string}} settings */
const start = async (settings) => openCreatedGame(await json("/three", { body: settings }));

/** @param {Route} route */
export function showThree(route) {
  const chain = chainLink();
  const stage = route.id
    ? [h("h1", { class: "unseen" }, "The Game of Three"), ...table(route.id, route, chain.update)]
    : [welcome()];
  const rules = panel(
    "How it goes",
    h(
      "p",
      { class: "muted" },
      "Player 1 names a number. In turn, each player adds −1, 0 or +1 to make it divide by three, divides it, and sends it back. Whoever reaches 1 wins.",
    ),
    h(
      "p",
      { class: "muted" },
      "Each player is a service of its own, and each move is a message between them. With a pause, you can watch them pass on the System page or in the RabbitMQ UI.",
    ),
  );
  return h(
    "div",
    { class: "workbench three" },
    h("section", { class: "stage card" }, ...stage),
    h("aside", { class: "card", "aria-label": "Settings" }, newGame(), rules, chain.element),
  );
}

function welcome() {
  const errors = errorLine();
  /** @type {(player2: Seat) => () => void} */
  const begin = (player2) => () => errors.attempt(() => start({ player1: "auto", player2 }), actions);
  const actions = h(
    "div",
    { class: "row" },
    button("Watch a game", { icon: "play", kind: "primary", onClick: begin("auto") }),
    button("Take a seat", { icon: "person", onClick: begin("manual") }),
  );
  return h(
    "div",
    { class: "welcome" },
    h("h1", {}, "Two players, one number. First to 1 wins."),
    h("p", {}, "Add −1, 0 or +1, divide by three, and pass it back."),
    actions,
    errors.element,
    h("ol", { class: "moves", "aria-label": "An example" }, ...exampleMoves()),
  );
}

function newGame() {
  const errors = errorLine();
  const value = codeBox("", "Random");
  const pause = codeBox(chosenPause, "None");
  const submit = button("Start a game", { kind: "primary" });
  const startGame = () => {
    chosenPause = pause.value;
    return start({
      ...chosen,
      value: typedIn(value),
      intervalMs: typedIn(pause),
    });
  };
  /** @type {(label: string, player: keyof typeof chosen) => HTMLElement} */
  const seat = (label, player) => {
    /** @type {{value: Seat, label: string}[]} */
    const seatChoices = [
      { value: "auto", label: "Service" },
      { value: "manual", label: "Me" },
    ];
    const choose = (/** @type {Seat} */ choice) => Object.assign(chosen, { [player]: choice });
    return h("div", { class: "field" }, h("span", {}, label), segmented(label, seatChoices, chosen[player], choose));
  };
  return panel(
    "New game",
    form(
      () => errors.attempt(startGame, submit),
      field("Starting number", value),
      seat("Player 1", "player1"),
      seat("Player 2", "player2"),
      field("Pause before a service moves", pause, "ms"),
      submit,
      errors.element,
    ),
  );
}
