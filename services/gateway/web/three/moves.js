// A game of Three as a conversation, with the arithmetic of each recorded move spelt out.

import { h } from "../lib/dom.js";
import { exact } from "../lib/format.js";

/** @import { Player, ThreeEvent } from "../lib/schemas.js" */

export const NAMES = { PLAYER_1: "Player 1", PLAYER_2: "Player 2" };

/** @param {number} addend */
export const signed = (addend) => (addend ? `${addend < 0 ? "−" : "+"}${Math.abs(addend)}` : "0");

/**
 * @param {Player} player
 * @param {Pick<ThreeEvent, "type" | "previousMoveValue" | "moveValue">} move
 */
export function moveBubble(player, { type, previousMoveValue: given, moveValue }) {
  const result = h("strong", {}, exact(moveValue));
  const addend = 3 * moveValue - given;
  const added = h("mark", {}, `${addend < 0 ? "−" : "+"} ${Math.abs(addend)}`);
  /** @type {(Node | string)[]} */
  let sum = [`(${exact(given)} `, added, ") ÷ 3 = ", result];
  if (given === 0) sum = ["Starts with ", result];
  else if (given === moveValue) sum = ["Is handed ", result];
  const who = type === "END_GAME" ? `${NAMES[player]} wins` : NAMES[player];
  return h("li", { class: `move ${player}` }, h("small", {}, who), h("p", {}, ...sum));
}

/** The game that starts from 56, for a table that is still empty. */
export function exampleMoves() {
  const values = [56, 19, 6, 2, 1];
  return values.map((moveValue, turn) =>
    moveBubble(turn % 2 ? "PLAYER_2" : "PLAYER_1", {
      type: turn === values.length - 1 ? "END_GAME" : "NEXT_MOVE",
      previousMoveValue: values[turn - 1] ?? 0,
      moveValue,
    }),
  );
}
