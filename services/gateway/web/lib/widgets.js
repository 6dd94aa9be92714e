// The controls that every view is made of.

import { fill, h, whenChanged } from "./dom.js";
import { capitalised, exact } from "./format.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @import { Numeric } from "./format.js" */
/** @import { IconName } from "./icons.js" */

/** In characters. */
const LONGEST_LARGE_FIGURE = 8;

/**
 * Without `onClick` it submits its form. A `bare` one shows only its icon.
 * @param {string} label
 * @param {{icon?: IconName, kind?: "primary" | "bare" | "danger", key?: string, onClick?: () => unknown}} [options]
 */
export function button(label, { icon: name, kind, key, onClick } = {}) {
  const made = h("button", { type: onClick ? "button" : "submit", class: `button ${kind ?? ""}`, onclick: onClick });
  if (key || kind === "bare") made.title = key ? `${label} (${key})` : label;
  fill(made, name && icon(name), h("span", { class: kind === "bare" && "unseen" }, label));
  return made;
}

/**
 * @param {string} label
 * @param {string} href
 * @param {IconName} [name]
 */
export const linkButton = (label, href, name) => h("a", { class: "button", href }, name && icon(name), label);

/**
 * A link that opens in another tab.
 * @param {string} label
 * @param {string} href
 */
export const outwardLink = (label, href) =>
  Object.assign(linkButton(label, href, "outward"), { target: "_blank", rel: "noreferrer" });

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label, hint && h("small", {}, ` ${hint}`)), control);
}

/**
 * A box for a count, a rule or a seed, which the API reads. `type="number"` would round a large count, and a phone's
 * number pad lacks the signs in `1e6` and `2^40`.
 * @param {string} value
 * @param {string} [placeholder]
 */
export const codeBox = (value, placeholder) =>
  h("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", value, placeholder });

/**
 * What a box holds, for the API to read, or undefined if it is blank.
 * @param {HTMLInputElement} input
 */
export const typedIn = (input) => input.value.trim() || undefined;

/**
 * @param {Record<string, string>} labels By value.
 * @param {string} [chosen]
 */
export function select(labels, chosen) {
  const options = Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", {}, ...options);
}

/**
 * A row of radio buttons.
 * @template {string} Value
 * @param {string} label
 * @param {{value: Value, label: string, icon?: IconName, key?: string}[]} choices One with an icon shows only that.
 * @param {Value} chosen
 * @param {(value: Value) => void} onChange
 */
export function segmented(label, choices, chosen, onChange) {
  const segments = choices.map(({ value, label: text, icon: name, key }) =>
    h(
      "label",
      { title: name && (key ? `${text} (${key})` : text) },
      h("input", { type: "radio", name: label, value, checked: value === chosen, onchange: () => onChange(value) }),
      name && icon(name),
      h("span", { class: name && "unseen" }, text),
    ),
  );
  return h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, ...segments);
}

/**
 * @param {() => unknown} onSubmit
 * @param {Child[]} children
 */
export function form(onSubmit, ...children) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    onSubmit();
  };
  return h("form", { class: "stack", onsubmit: submit }, ...children);
}

/** @param {Child[]} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const panel = (title, ...children) => h("section", { class: "panel stack" }, h("h2", {}, title), ...children);

/** @param {unknown} error */
export const describeError = (error) => (error instanceof Error ? error.message : String(error));

/**
 * A message from the API, with the parts between backticks in `code` elements.
 * @param {string} words
 */
export const withCode = (words) =>
  words.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** A place for errors, beside the controls that can cause them. */
export function errorLine() {
  const element = h("p", { class: "error", role: "alert" });
  const show = (/** @type {unknown} */ error) => fill(element, ...withCode(describeError(error)));
  /**
   * Runs an action, and shows its error if it fails. While it runs, `control` is marked busy and further attempts with
   * the same control are ignored.
   * @param {() => Promise<unknown>} action
   * @param {HTMLElement} [control]
   */
  const attempt = async (action, control) => {
    if (control?.ariaBusy) return;
    fill(element);
    control?.setAttribute("aria-busy", "true");
    await action().catch((error) => {
      show(error);
      // On a phone, the control may be a long way from here.
      element.scrollIntoView({ block: "nearest" });
    });
    control?.removeAttribute("aria-busy");
  };
  return { element, show, attempt };
}

/**
 * A labelled number, for a `dl`. It has every digit, and a long one is set smaller.
 * @param {string} label
 */
export function figure(label) {
  const value = h("span", { class: "value" }, "0");
  const note = h("small");
  const element = h("div", { class: "figure", "data-figure": label }, h("dt", {}, label), h("dd", {}, value, note));
  const set = (/** @type {Numeric | null | undefined} */ number, remark = "") => {
    const text = number === undefined || number === null ? "–" : exact(number);
    // A very long number breaks after a comma.
    fill(value, ...text.split(/(?<=,)/).flatMap((group) => [group, h("wbr")]));
    value.classList.toggle("long", text.length > LONGEST_LARGE_FIGURE);
    note.textContent = remark;
  };
  return { element, set };
}

/**
 * Shows a modal dialog, which is removed when it closes.
 * @param {{title: string, name: string, mustBeAnswered?: boolean, signal?: AbortSignal}} options
 * @param {Child[]} children
 */
export function openDialog({ title, name, mustBeAnswered, signal }, ...children) {
  /** @type {() => void} */
  const close = () => dialog.close();
  const heading = h(
    "header",
    {},
    h("h2", {}, title),
    !mustBeAnswered && button("Close", { icon: "close", kind: "bare", onClick: close }),
  );
  const dialog = h(
    "dialog",
    { class: name, "aria-label": title, closedby: mustBeAnswered ? "none" : "any" },
    heading,
    h("div", { class: "stack" }, ...children),
  );
  dialog.addEventListener("close", () => dialog.remove());
  signal?.addEventListener("abort", close);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Takes the place of a view that cannot be shown.
 * @param {unknown} reason
 */
export function errorPage(reason) {
  return h(
    "div",
    { class: "blank" },
    h("h1", {}, "Nothing here"),
    h("p", { role: "alert" }, capitalised(describeError(reason))),
    row(linkButton("Play Life", "#/life", "life"), linkButton("Recent games", "#/games", "games")),
  );
}

/**
 * @param {string} label
 * @param {(isChecked: boolean) => unknown} onChange
 */
export function checkbox(label, onChange) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => onChange(input.checked));
  return { element: h("label", { class: "check" }, input, label), input };
}

/**
 * @param {string} label
 * @param {(text: string) => void} onInput
 */
export function searchBox(label, onInput, value = "") {
  const input = h("input", { type: "text", value, placeholder: label, autocomplete: "off", "aria-label": label });
  input.addEventListener("input", () => onInput(input.value.trim()));
  return { element: h("div", { class: "search", role: "search" }, icon("search"), input), input };
}

/** What is odd about a file or a map. */
export function warningList() {
  const element = h("ul", { class: "warnings" });
  const show = whenChanged((/** @type {string[]} */ texts) =>
    fill(element, ...texts.map((text) => h("li", {}, icon("warning"), h("span", {}, ...withCode(text))))),
  );
  return { element, show };
}
