// The text of a rule: its grid suffix, and the rule files that a person may offer.

const OPENING_BYTES = 64;

/** @param {string} rule */
export const withoutGrid = (rule) => rule.split(":")[0] ?? "";

/** @param {string} rule */
export const gridSuffix = (rule) => rule.slice(withoutGrid(rule).length);

/**
 * The text of a `.rule` file, or nothing if this is something else.
 * @param {Blob} content
 */
export async function ruleIn(content) {
  const isNamedSo = content instanceof File && content.name.toLowerCase().endsWith(".rule");
  const opening = await content.slice(0, OPENING_BYTES).text();
  return isNamedSo || opening.trimStart().startsWith("@RULE") ? (await content.text()).trimStart() : undefined;
}
