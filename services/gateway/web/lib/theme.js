// Light and dark: as the system has it, unless the person has chosen the other.

import { h } from "./dom.js";
import { storedValue } from "./storage.js";
import { button } from "./widgets.js";

const chosen = storedValue("localStorage", "warren.theme");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();

const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

function apply() {
  document.documentElement.dataset.theme = chosen.get() ?? systemTheme();
  changes.dispatchEvent(new Event("change"));
}

export function themeButton() {
  const toggle = () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    chosen.set(other === systemTheme() ? null : other);
    apply();
  };
  systemIsDark.addEventListener("change", apply);
  apply();
  return button("Switch between light and dark", { icon: "theme", kind: "bare", onClick: toggle });
}

/**
 * The style sheets' colours, for a canvas. The object is kept up to date.
 * @template {string} Name
 * @param {readonly Name[]} names Custom properties, without their dashes.
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export function palette(names, onChange, signal) {
  const colours = /** @type {Record<Name, string>} */ ({});
  const read = () => {
    const probe = document.body.appendChild(h("span"));
    for (const name of names) {
      probe.style.color = `var(--${name})`;
      colours[name] = getComputedStyle(probe).color;
    }
    probe.remove();
  };
  read();
  changes.addEventListener("change", read, { signal });
  changes.addEventListener("change", onChange, { signal });
  return colours;
}
