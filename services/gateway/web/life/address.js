// What a link to Life can hold besides the game: a generation, a view, a pattern, and that it is only to be watched.

/** @import { Area } from "../lib/camera.js" */

/** @typedef {{generation?: bigint, view?: Area, isWatching?: boolean, pattern?: string}} Link */

/** The API's generations and coordinates have at most 39 digits. */
const WHOLE = /^-?\d{1,39}$/;

/**
 * What cannot be read is left out, so that a damaged link still opens its game.
 * @param {URLSearchParams} query
 * @returns {Link}
 */
export function readLink(query) {
  const numbers = (/** @type {string} */ name) => {
    const parts = query.get(name)?.split(",") ?? [];
    return parts.every((part) => WHOLE.test(part)) ? parts.map(BigInt) : [];
  };
  const [x = 0n, y = 0n, width = 0n, height = 0n] = numbers("view");
  return {
    generation: numbers("generation")[0],
    view: width > 0n && height > 0n ? { x, y, width, height } : undefined,
    isWatching: query.has("watch"),
    pattern: query.get("pattern") || undefined,
  };
}

/**
 * @param {string | undefined} id
 * @param {Link} link
 */
export function addressOf(id, { generation, view, isWatching, pattern }) {
  const parts = [
    isWatching && "watch",
    generation !== undefined && `generation=${generation}`,
    view && `view=${view.x},${view.y},${view.width},${view.height}`,
    pattern && `pattern=${escaped(pattern)}`,
  ].filter(Boolean);
  return `#/life${id ? `/${id}` : ""}${parts.length ? `?${parts.join("&")}` : ""}`;
}

/**
 * RLE is full of `$`, which an address may hold. It ends in `!`, which chat programs would leave out of the link.
 * @param {string} pattern
 */
const escaped = (pattern) => encodeURIComponent(pattern).replaceAll("%24", "$").replaceAll("!", "%21");
