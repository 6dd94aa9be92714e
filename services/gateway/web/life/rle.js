// The cells in RLE that the server has written, for pictures. Everything that a person supplies is read by the server.

/** @typedef {{x: number, y: number, length: number, state: number}} Run */

/** States 1 to 24 are `A` to `X`. Each later block of as many has a prefix, from `p`. */
const LETTERS = 24;

/**
 * The runs of cells that are not in state 0.
 * @param {string} rle With no header. What follows `!` is left out.
 */
export function runsOf(rle) {
  /** @type {Run[]} */
  const runs = [];
  let x = 0;
  let y = 0;
  for (const [, digits, symbol = ""] of rle.matchAll(/(\d*)([p-y]?[A-X]|[bo.$!])/g)) {
    if (symbol === "!") break;
    const length = Number(digits || 1);
    if (symbol === "$") {
      x = 0;
      y += length;
      continue;
    }
    if (symbol !== "b" && symbol !== ".") runs.push({ x, y, length, state: stateOf(symbol) });
    x += length;
  }
  return runs;
}

/** @param {string} symbol */
function stateOf(symbol) {
  if (symbol === "o") return 1;
  const block = symbol.length > 1 ? symbol.charCodeAt(0) - "o".charCodeAt(0) : 0;
  return block * LETTERS + symbol.charCodeAt(symbol.length - 1) - "A".charCodeAt(0) + 1;
}
