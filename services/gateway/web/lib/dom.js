// Building elements. A string child is always a text node, so nobody's text is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * An element. A function, as in `onclick`, becomes a listener, and an attribute that is false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return applyAttributesAndChildren(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return applyAttributesAndChildren(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function applyAttributesAndChildren(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Replaces an element's children, and gives the focus back to whatever has the `data-key` that had it.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const key = element.querySelector(":focus")?.getAttribute("data-key");
  fill(element, ...children);
  const heir = key ? element.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Wraps `action` so that it runs only when its argument differs from the last one. Elements that are not rebuilt keep
 * their focus and their typed text, and screen readers do not announce them again.
 * @template Value
 * @param {(value: Value) => void} action
 * @returns {(value: Value) => void}
 */
export function whenChanged(action) {
  /** @type {string | undefined} */
  let last;
  return (value) => {
    const key = JSON.stringify([value]);
    if (key === last) return;
    last = key;
    action(value);
  };
}

/** Whether the person has asked for less motion. */
export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
