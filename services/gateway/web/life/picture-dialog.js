// The dialog that makes a PNG or a GIF, and shows it before it is saved.

import { save } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { debounced } from "../lib/pacing.js";
import { button, codeBox, errorLine, field, form, openDialog, row, segmented, typedIn } from "../lib/widgets.js";
import { extentOf, overlap } from "./geometry.js";

/** @import { Area } from "../lib/camera.js" */
/** @import { Session } from "./session.js" */

/** @typedef {"png" | "gif"} Format */
/** @typedef {"pattern" | "view" | "selection"} Subject */

const TYPING_PAUSE_MS = 350;
/** @type {{value: Format, label: string}[]} */
const FORMATS = [
  { value: "png", label: "PNG" },
  { value: "gif", label: "GIF" },
];
/** @type {{value: Subject, label: string}[]} */
const SUBJECTS = [
  { value: "pattern", label: "Everything" },
  { value: "view", label: "View" },
  { value: "selection", label: "Selection" },
];

/**
 * @param {Session} session
 * @param {{selection?: Area, view: Area}} areas
 * @param {string} stem Of the file's name.
 * @param {AbortSignal} viewSignal
 */
export function showPictureDialog(session, { selection, view }, stem, viewSignal) {
  /** @type {Format} */
  let format = "png";
  /** @type {Subject} */
  let subject = selection ? "selection" : "pattern";
  const areas = { pattern: undefined, view: overlap(view, extentOf(session.settings.grid)) ?? view, selection };
  const closed = new AbortController();
  const errors = errorLine();
  const first = codeBox(exact(session.generation));
  const scale = codeBox("", "Automatic");
  const length = codeBox("", "Automatic");
  const step = codeBox("", "Automatic");
  const pause = codeBox("80");
  const animation = h(
    "div",
    { class: "stack", hidden: true },
    row(field("Generations", length), field("Show every", step), field("Each for", pause, "ms")),
    h("small", {}, "Leave Generations open, and an oscillator or a spaceship is one seamless loop."),
  );
  const image = h("img", { alt: "The picture" });
  const preview = h("div", { class: "preview" });
  const size = h("small", { role: "status" });

  let request = new AbortController();
  /** @type {{key: string, picture: Promise<Blob>} | undefined} */
  let latest;

  /** The picture for the form as it is now. It is fetched once, for the preview and for saving. */
  function currentPicture() {
    const range = format === "gif" && { generations: typedIn(length), step: typedIn(step), intervalMs: typedIn(pause) };
    const query = { format, generation: typedIn(first), scale: typedIn(scale), ...range };
    const key = JSON.stringify([query, subject]);
    if (latest?.key === key) return latest.picture;
    request.abort();
    request = new AbortController();
    const picture = session.board({ ...query, ...areas[subject] }, request.signal);
    latest = { key, picture };
    // So that another try asks again.
    picture.catch(() => {
      if (latest?.picture === picture) latest = undefined;
    });
    return picture;
  }

  async function showPreview() {
    const picture = currentPicture();
    const { signal } = request;
    preview.ariaBusy = "true";
    fill(errors.element);
    try {
      const blob = await picture;
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(blob);
      await image.decode();
      fill(preview, image);
      const kilobytes = Math.ceil(blob.size / 1000);
      fill(size, `${exact(image.naturalWidth)} × ${exact(image.naturalHeight)} pixels · ${exact(kilobytes)} kB`);
    } catch (error) {
      if (signal.aborted) return;
      fill(preview);
      fill(size);
      errors.show(error);
    }
    preview.ariaBusy = null;
  }

  const chooseFormat = (/** @type {Format} */ chosen) => {
    format = chosen;
    animation.hidden = format !== "gif";
    showPreview();
  };
  const chooseSubject = (/** @type {Subject} */ chosen) => {
    subject = chosen;
    showPreview();
  };
  const previewSoon = debounced(showPreview, TYPING_PAUSE_MS, closed.signal);
  for (const box of [first, scale, length, step, pause]) box.addEventListener("input", previewSoon);

  const submit = button("Download", { icon: "download", kind: "primary" });
  const download = async () => save(await currentPicture(), `${stem}.${format}`);
  const subjects = SUBJECTS.filter(({ value }) => value !== "selection" || selection);
  const dialog = openDialog(
    { title: "Make a picture", name: "picture-dialog", signal: viewSignal },
    form(
      () => errors.attempt(download, submit),
      h(
        "div",
        { class: "choices" },
        segmented("Format", FORMATS, format, chooseFormat),
        segmented("Of", subjects, subject, chooseSubject),
      ),
      preview,
      row(field("At generation", first), field("Cell size", scale, "pixels")),
      animation,
      errors.element,
      h("div", { class: "row ending" }, size, submit),
    ),
  );
  dialog.addEventListener("close", () => {
    closed.abort();
    request.abort();
    URL.revokeObjectURL(image.src);
  });
  showPreview();
}
