// The colours of a board: the rule's own if it has any, and otherwise the theme's.

import { ALIVE, NEWBORN, TRAIL } from "./frame.js";

/** @import { LifeSettings } from "../lib/schemas.js" */

export const THEME_COLOURS = /** @type {const} */ ([
  "board",
  "rule",
  "rule-strong",
  "cell",
  "newborn",
  "trail",
  "edge",
  "selection",
]);
/** @typedef {Record<typeof THEME_COLOURS[number], string>} Theme */
/**
 * @typedef {object} Colours
 * @property {string[]} states From state 0, which is the ground.
 * @property {string[]} shades For a frame of two states.
 * @property {string} line
 * @property {string} strongLine
 * @property {string} edge
 * @property {string} cursor
 * @property {string} selection
 */

const TRAIL_OPACITY = 0.3;
/** How much of its colour the last of many states keeps. */
const FAINTEST_STATE = 0.3;
/** Seen on a ground of any colour. */
const NEUTRAL_LINES = { line: "#8080801c", strongLine: "#80808038" };

/**
 * @param {Theme} theme
 * @param {Pick<LifeSettings, "states" | "colors">} settings
 * @returns {Colours}
 */
export function boardColours(theme, { states: count = 2, colors }) {
  const states = colors ?? Array.from({ length: count }, (_, state) => themeColourOf(state, count, theme));
  const [ground = theme.board, alive = theme.cell] = states;
  const shades = [ground];
  for (let shade = 1; shade <= TRAIL; shade++) {
    shades.push(colors ? ground : mix(theme.trail, ground, TRAIL_OPACITY * (shade / TRAIL) ** 1.5));
  }
  shades[NEWBORN] = colors ? alive : theme.newborn;
  shades[ALIVE] = alive;
  const lines = colors ? NEUTRAL_LINES : { line: theme.rule, strongLine: theme["rule-strong"] };
  return { states, shades, ...lines, edge: theme.edge, cursor: theme.newborn, selection: theme.selection };
}

/**
 * In most rules, states 2 and up are stages of dying, so they fade as a trail does.
 * @param {number} state
 * @param {number} count
 * @param {Theme} theme
 */
function themeColourOf(state, count, theme) {
  if (state < 2) return state ? theme.cell : theme.board;
  const age = (state - 2) / Math.max(count - 3, 1);
  return mix(theme.trail, theme.board, 1 - (1 - FAINTEST_STATE) * age);
}

/**
 * @param {string} colour As `rgb(…)`.
 * @param {string} ground
 * @param {number} share Of `colour`.
 */
function mix(colour, ground, share) {
  const [over = [], under = []] = [colour, ground].map((text) => text.match(/[\d.]+/g)?.map(Number));
  const channels = [0, 1, 2].map((at) => Math.round(share * (over[at] ?? 0) + (1 - share) * (under[at] ?? 0)));
  return `rgb(${channels.join()})`;
}
