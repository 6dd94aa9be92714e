// The text of a rule: its grid suffix, and the rule files that a person may offer.

import { file } from "../lib/api.js";

/** @import { Session } from "./session.js" */

export const LIFE = "B3/S23";
const OPENING_BYTES = 64;

/** @param {string} rule */
export const withoutGrid = (rule) => rule.split(":")[0] ?? "";

/** @param {string} rule */
export const gridSuffix = (rule) => rule.slice(withoutGrid(rule).length);

/**
 * @param {string} rule A notation, a name, or the text of a `.rule` file, whose grid follows its name.
 * @param {string} suffix
 */
export function onGrid(rule, suffix) {
  const heading = /^@RULE[ \t]+[\w-]+(?=[ \t]*$)/m;
  return rule.includes("@RULE") ? rule.replace(heading, (name) => `${name} ${suffix}`.trim()) : rule + suffix;
}

/**
 * A game's rule without its grid, as the API takes it. A rule that came from a file is not known by its name, but its
 * text follows any RLE of the board.
 * @param {Session} session
 */
export async function ownRule({ id, settings }) {
  const rle = await (await file(`/life/${id}/board`, { query: { x: 0, y: 0, width: 1, height: 1 } })).text();
  const start = rle.search(/^@RULE/m);
  return start < 0 ? withoutGrid(settings.rule) : rle.slice(start);
}

/**
 * The text of a `.rule` file, or nothing if this is something else.
 * @param {Blob} content
 */
export async function ruleIn(content) {
  const isNamedSo = content instanceof File && content.name.toLowerCase().endsWith(".rule");
  const opening = await content.slice(0, OPENING_BYTES).text();
  return isNamedSo || opening.trimStart().startsWith("@RULE") ? (await content.text()).trimStart() : undefined;
}
