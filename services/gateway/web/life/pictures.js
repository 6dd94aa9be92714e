// Pictures of objects. Only the server can read an apgcode, so their cells are fetched, many in a request, and kept.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { coalescedTask } from "../lib/pacing.js";
import { thumbnail } from "./thumbnail.js";

/** @import { ObjectCells } from "../lib/schemas.js" */

/** Apgcodes go in the address, which proxies limit to a few thousand characters. One can be 1,280 long. */
const MAX_CHARACTERS_ASKED = 4_000;
const MAX_OBJECTS_ASKED = 100;

/** @type {Map<string, string | null>} By apgcode. Null if the code holds no cells, as for a very large object. */
const knownCells = new Map();

/**
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 * @returns {(apgcode: string) => HTMLElement} Gives a frame, in which the picture appears.
 */
export function objectPictures(onError, signal) {
  /** @type {{apgcode: string, frame: HTMLElement}[]} */
  let empty = [];

  const fillFrames = () => {
    for (const { apgcode, frame } of empty) {
      const rle = knownCells.get(apgcode);
      if (rle === null) fill(frame, icon("fit"), h("small", {}, "No picture"));
      else if (rle !== undefined) fill(frame, thumbnail(rle));
    }
    empty = empty.filter(({ apgcode, frame }) => !knownCells.has(apgcode) && frame.isConnected);
  };
  const fetchCells = coalescedTask(
    async () => {
      // The caller first makes all of its frames, and puts them in the page.
      await Promise.resolve();
      fillFrames();
      if (!empty.length) return;
      const apgcodes = firstBatch(empty.map(({ apgcode }) => apgcode)).join();
      /** @type {ObjectCells[]} */
      const objects = await json("/objects", { query: { apgcodes }, signal });
      for (const { apgcode, rle } of objects) knownCells.set(apgcode, rle);
      fetchCells();
    },
    { signal, onError },
  );

  return (apgcode) => {
    const frame = h("span", { class: "picture" });
    empty.push({ apgcode, frame });
    fetchCells();
    return frame;
  };
}

/** @param {string[]} apgcodes */
function firstBatch(apgcodes) {
  const batch = [];
  let characters = 0;
  for (const apgcode of apgcodes.slice(0, MAX_OBJECTS_ASKED)) {
    batch.push(apgcode);
    characters += apgcode.length;
    if (characters > MAX_CHARACTERS_ASKED) break;
  }
  return batch;
}
