// Opens pattern files as new games. One whose rule the server lacks waits for the person to give its rule file.

import { ApiError } from "../lib/api.js";

/** @import { Session } from "./session.js" */

const MISSING_RULE = /needs the file ([\w-]+)\.rule/;
const RULE_NAME = /^@RULE[ \t]+([\w-]+)/m;

/** @typedef {ReturnType<typeof patternOpener>} PatternOpener */

/** @param {Session} session */
export function patternOpener(session) {
  /** @type {{pattern: Blob, ruleName: string} | undefined} */
  let waiting;

  /**
   * @param {Blob} pattern
   * @param {string} [ruleFile]
   */
  async function open(pattern, ruleFile) {
    waiting = undefined;
    try {
      await session.open(ruleFile ? await joined(pattern, ruleFile) : pattern, { start: false });
    } catch (error) {
      const ruleName = error instanceof ApiError && MISSING_RULE.exec(error.message)?.[1];
      if (!ruleName) throw error;
      waiting = { pattern, ruleName };
      throw new Error(`${error.message}. Choose or drop ${ruleName}.rule to open the pattern with it`);
    }
  }

  /** @param {string} ruleFile */
  function patternWaitingFor(ruleFile) {
    return waiting?.ruleName === RULE_NAME.exec(ruleFile)?.[1] ? waiting?.pattern : undefined;
  }

  return { open, patternWaitingFor };
}

/**
 * The server reads a rule file that follows RLE or macrocell.
 * @param {Blob} pattern
 * @param {string} ruleFile
 */
async function joined(pattern, ruleFile) {
  const name = pattern instanceof File ? pattern.name : "";
  const text = /\.gz$/i.test(name) ? pattern.stream().pipeThrough(new DecompressionStream("gzip")) : pattern;
  const parts = [await new Response(text).blob(), "\n", ruleFile];
  return name ? new File(parts, name) : new Blob(parts);
}
