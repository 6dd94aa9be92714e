// Taking a pattern elsewhere: as a file, a picture or a link.

import { save } from "../lib/api.js";
import { copyText } from "../lib/clipboard.js";
import { fill, h } from "../lib/dom.js";
import { fileStem } from "../lib/game.js";
import { button, errorLine, field, openDialog, row } from "../lib/widgets.js";
import { addressOf } from "./address.js";
import { showPictureDialog } from "./picture-dialog.js";

/** @import { Area, Camera } from "../lib/camera.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */

/** Mail and chat programs break longer ones. */
const LONGEST_LINK = 4_000;
/** With more, a board is not fetched only to find that it is too long for a link. */
const MOST_CELLS_IN_LINK = 20_000n;

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {Camera} camera
 * @param {AbortSignal} signal
 */
export function sharePanel(session, editor, camera, signal) {
  const errors = errorLine();
  const stem = () => fileStem({ gameId: session.id ?? "", name: session.name }, "life");
  const saveRle = async () => {
    const name = `${stem()}-${session.generation}.rle`;
    save(await session.board({ format: "rle" }), name);
  };
  const areas = () => ({ selection: editor.selection, view: camera.visibleArea });
  const rle = button("RLE", { icon: "download", onClick: () => errors.attempt(saveRle, rle) });
  const buttons = [
    button("Link", { icon: "chain", onClick: () => showLinks(session, areas(), signal) }),
    button("Picture", { icon: "picture", onClick: () => showPictureDialog(session, areas(), stem(), signal) }),
    rle,
  ];
  session.watch(() => {
    for (const made of buttons) made.disabled = !session.summary;
  });
  return h(
    "section",
    { class: "panel stack share", "aria-label": "Share" },
    h("div", { class: "row even" }, ...buttons),
    errors.element,
  );
}

/**
 * @param {Session} session
 * @param {{selection?: Area, view: Area}} areas
 * @param {AbortSignal} signal
 */
function showLinks(session, { selection, view }, signal) {
  const errors = errorLine();
  const whole = (/** @type {string} */ address) => new URL(address, location.href).href;

  /** @type {(label: string, hint: string, address: string) => HTMLElement} */
  const linkRow = (label, hint, address) => {
    const box = h("input", { type: "text", readonly: true, value: whole(address) });
    box.addEventListener("focus", () => box.select());
    const copyLink = async () => {
      await copyText(box.value);
      copy.querySelector("span")?.replaceChildren("Copied");
    };
    const copy = button("Copy", { icon: "copy", onClick: () => errors.attempt(copyLink) });
    return row(field(label, box, hint), copy);
  };

  const carried = h("div");
  const carryPattern = async () => {
    const isSmall = selection || BigInt(session.result.population) <= MOST_CELLS_IN_LINK;
    const rle = isSmall ? await session.board({ format: "rle", ...selection }, signal) : undefined;
    const address = rle && addressOf(undefined, { pattern: (await rle.text()).trim() });
    const what = selection ? "The selection" : "The pattern";
    if (address && whole(address).length <= LONGEST_LINK) {
      fill(carried, linkRow(`${what} itself`, "opens as a new game", address));
    } else fill(carried, h("small", {}, `${what} is too large to go in a link of its own.`));
  };
  errors.attempt(carryPattern);

  openDialog(
    { title: "Share a link", name: "links", signal },
    linkRow("This view", "at this generation", addressOf(session.id, { generation: session.generation, view })),
    linkRow("To watch", "live, without the controls", addressOf(session.id, { isWatching: true, view })),
    carried,
    errors.element,
  );
}
