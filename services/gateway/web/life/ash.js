// The objects that a run has left, for its report.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { describeError } from "../lib/widgets.js";
import { objectPictures } from "./pictures.js";

/** @import { Identity } from "../lib/types.js" */

const MAX_KINDS_SHOWN = 60;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function ashSection(id, signal) {
  const title = h("h3", {}, "Ash");
  const note = h("small", { role: "status" }, "Identifying…");
  const list = h("ul", { tabindex: 0, "aria-label": "Objects", hidden: true });
  const onError = (/** @type {unknown} */ error) => fill(note, `Not identified: ${describeError(error)}`);
  const pictureOf = objectPictures(onError, signal);

  const load = async () => {
    /** @type {Identity} */
    const identity = await json(`/life/${id}/identify`, { signal });
    const items = identity.objects.slice(0, MAX_KINDS_SHOWN).map(({ apgcode, name, count }) => {
      const words = h("span", {}, h("b", {}, `${exact(count)} ×`), " ", name ?? h("code", {}, apgcode));
      return h("li", { title: apgcode }, pictureOf(apgcode), words);
    });
    fill(list, ...items);
    list.hidden = !items.length;
    fill(note, describeAsh(identity));
  };
  coalescedTask(load, { signal, onError })();
  return h("section", { class: "ash" }, h("header", {}, title, note), list);
}

/** @param {Identity} identity */
function describeAsh({ kind, period, lifespan, objects, reason }) {
  if (kind === "unknown") return `Not known${reason ? `: ${reason}` : ""}`;
  if (kind === "linear-growth") return `It grows for ever${period ? `, with period ${exact(period)}` : ""}`;
  const when = lifespan ? `, ${counted(lifespan, "generation")} from now` : "";
  if (kind === "extinction") return `Nothing${when}`;
  if (!objects.length) return "It does not part into separate objects";
  const total = objects.reduce((sum, { count }) => sum + count, 0);
  const shown = objects.length > MAX_KINDS_SHOWN ? ` (the commonest ${MAX_KINDS_SHOWN} are shown)` : "";
  return `${counted(total, "object")} of ${counted(objects.length, "kind")}${when}${shown}`;
}
