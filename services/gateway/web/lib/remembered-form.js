// A form that still holds what was put in it after a reload.

import { storedValue } from "./storage.js";

/** Browsers keep about 5 million characters for a site, and a file is stored in base64. */
const LARGEST_KEPT_FILE_BYTES = 1_500_000;

/**
 * Fills a form in as it was last left in this tab, and keeps its changes from now on.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function rememberForm(form, name) {
  const controls = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input, select, textarea"));
  for (const [index, control] of controls.entries()) {
    const label = control.labels?.[0]?.textContent?.slice(0, 20);
    // With the label in the key, a release that adds a field does not put a value in the wrong one.
    const stored = storedValue("sessionStorage", `warren.form.${name}.${index}.${label}`);
    const kept = stored.get();
    if (kept !== null) restore(control, kept);
    form.addEventListener("change", async (event) => {
      // A radio button is not told when another is chosen, and one control may set another.
      if (control.type !== "file") stored.set(control.type === "radio" ? `${control.checked}` : control.value);
      else if (event.target === control) stored.set(await encodeFile(control.files?.[0]));
    });
  }
}

/**
 * @param {HTMLInputElement} control
 * @param {string} kept
 */
function restore(control, kept) {
  if (control.type === "radio" && kept !== "true") return;
  if (control.type === "radio") control.checked = true;
  else if (control.type === "file") chooseFile(control, decodeFile(kept));
  else if (control instanceof HTMLSelectElement && ![...control.options].some(({ value }) => value === kept)) return;
  else control.value = kept;
  control.dispatchEvent(new Event("change"));
}

/**
 * @param {HTMLInputElement} picker
 * @param {File} file
 */
export function chooseFile(picker, file) {
  const transfer = new DataTransfer();
  transfer.items.add(file);
  picker.files = transfer.files;
}

/** @param {File | undefined} file */
async function encodeFile(file) {
  if (!file || file.size > LARGEST_KEPT_FILE_BYTES) return null;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return JSON.stringify({ name: file.name, base64 });
}

/** @param {string} kept */
function decodeFile(kept) {
  const { name, base64 } = JSON.parse(kept);
  return new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], name);
}
