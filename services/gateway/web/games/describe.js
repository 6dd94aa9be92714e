// Games and events in one line each.

import { brief, counted, exact } from "../lib/format.js";
import { withActivity } from "../lib/game.js";
import { describeEnding } from "../life/ending.js";
import { NAMES } from "../three/moves.js";

/** @import { GameEvent, StudySummary, Summary } from "../lib/types.js" */

export const TITLES = { life: "Life", three: "Three", aliens: "Aliens", census: "Census", trials: "Trials" };

/**
 * A game that has just been added to Warren, or was imported from another, has only its list of events.
 * @param {string} game
 */
export const hasOwnView = (game) => Object.hasOwn(TITLES, game);

/** @param {Summary["game"]} game */
export const titleOf = (game) => (hasOwnView(game) ? TITLES[game] : game);

const ENVELOPE = [
  "gameId",
  "created",
  "eventId",
  "previousEventId",
  "type",
  "game",
  "sequence",
  "previousHash",
  "hash",
];
const MAX_FIELDS = 5;
const LONGEST_VALUE = 24;

/** @param {Summary} summary */
export const describeGame = (summary) => withActivity(describeResult(summary), summary);

/** @param {Summary} summary */
function describeResult(summary) {
  switch (summary.game) {
    case "life": {
      const { generation, population, ending } = summary.result;
      if (ending?.kind === "settled") return `${describeEnding(ending).title} · ${counted(population, "cell")}`;
      const counts = `Generation ${exact(generation)} · ${counted(population, "cell")}`;
      return ending ? `${describeEnding(ending).title} · ${counts}` : counts;
    }
    case "three": {
      const { start, value, moves, winner, turn } = summary.result;
      if (winner) return `${NAMES[winner]} won from ${exact(start)} in ${counted(moves, "move")}`;
      return `At ${exact(value)}${turn ? ` · ${NAMES[turn]} to move` : ""}`;
    }
    case "aliens": {
      const { cities, destroyed, survivors } = summary.result;
      return `${brief(destroyed)} of ${counted(cities, "city", "cities")} destroyed · ${counted(survivors, "alien")} left`;
    }
    case "census": {
      const { rule, symmetry, seed } = summary.settings;
      return withExtent(`${rule} · ${symmetry} · Seed ${seed}`, summary, "soup");
    }
    case "trials": {
      const { aliens = [], destroy, cities } = summary.settings;
      const [least = 0, most = least] = [aliens[0], aliens.at(-1)];
      const range = `${least < most ? `${brief(least)} to ` : ""}${counted(most, "alien")} on`;
      const question = `${destroy ? `Aliens to destroy ${destroy} of` : range} ${counted(cities, "city", "cities")}`;
      return withExtent(question, summary, "trial");
    }
    default:
      return "";
  }
}

/** @type {(question: string, summary: StudySummary, play: string) => string} */
function withExtent(question, { progress, result }, play) {
  // Progress says the same.
  if (progress) return question;
  return `${question} · ${result.cancelled ? "Ended early, after " : ""}${counted(result.done, play)}`;
}

/**
 * The first few of a game's own fields, as names and short values.
 * @param {GameEvent} event
 */
export function eventFields(event) {
  return Object.entries(event)
    .filter(([name, value]) => !ENVELOPE.includes(name) && (Array.isArray(value) || typeof value !== "object"))
    .map(([name, value]) => ({ name, value: Array.isArray(value) ? exact(value.length) : `${value}` }))
    .filter(({ value }) => value.length <= LONGEST_VALUE)
    .slice(0, MAX_FIELDS);
}

/**
 * What an event says, in a few words.
 * @param {GameEvent & Record<string, unknown>} event
 */
export function eventGist({ moveValue, generation, population, rounds, destroyed, done, shards }) {
  const parts = [];
  if (typeof moveValue === "number") parts.push(exact(moveValue));
  if (typeof generation === "string") parts.push(`gen. ${brief(generation)}`);
  if (typeof population === "string") parts.push(counted(population, "cell"));
  if (typeof rounds === "number") parts.push(counted(rounds, "round"));
  if (typeof destroyed === "number") parts.push(`${brief(destroyed)} destroyed`);
  if (typeof done === "number") parts.push(`${brief(done)} done`);
  if (Array.isArray(shards)) parts.push(counted(shards.length, "shard"));
  return parts.join(" · ");
}
