// Opens pattern files as new games. One whose rule the server lacks is joined with the rule file that the person gives.

import { ApiError } from "../lib/api.js";

/** @import { Session } from "./session.js" */

const MISSING_RULE = /needs the file ([\w-]+)\.rule/;
const RULE_NAME = /^@RULE[ \t]+([\w-]+)/m;

/** @typedef {ReturnType<typeof patternOpener>} PatternOpener */

/** @param {Session} session */
export function patternOpener(session) {
  /** @type {Map<string | undefined, string>} The text of each rule file that has been given, by the rule's name. */
  const ruleFiles = new Map();
  /** @type {{pattern: Blob, ruleName: string} | undefined} */
  let waiting;

  /** @param {Blob} pattern */
  async function open(pattern) {
    waiting = undefined;
    try {
      await session.open(pattern, { start: false });
    } catch (error) {
      const ruleName = error instanceof ApiError && MISSING_RULE.exec(error.message)?.[1];
      if (!ruleName) throw error;
      const ruleFile = ruleFiles.get(ruleName);
      if (ruleFile) return session.open(await joined(pattern, ruleFile), { start: false });
      waiting = { pattern, ruleName };
      throw new Error(`${error.message}. Choose or drop ${ruleName}.rule now, and the pattern will open`);
    }
  }

  return {
    open,
    /** @param {string} ruleFile */
    keepRule: (ruleFile) => ruleFiles.set(RULE_NAME.exec(ruleFile)?.[1], ruleFile),
    /** The pattern that was refused, if its rule file has been given since. */
    readyPattern: () => (waiting && ruleFiles.has(waiting.ruleName) ? waiting.pattern : undefined),
  };
}

/**
 * The server reads a rule file that follows a pattern.
 * @param {Blob} pattern
 * @param {string} ruleFile
 */
async function joined(pattern, ruleFile) {
  const name = pattern instanceof File ? pattern.name : "";
  const text = name.endsWith(".gz") ? pattern.stream().pipeThrough(new DecompressionStream("gzip")) : pattern;
  const parts = [await new Response(text).blob(), "\n", ruleFile];
  return name ? new File(parts, name) : new Blob(parts);
}
