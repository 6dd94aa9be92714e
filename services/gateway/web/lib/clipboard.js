// The system's clipboard.

/**
 * Call it at once from a click or a key: some browsers refuse later, which is why the text may be a promise.
 * @param {Promise<string> | string} text
 */
export async function copyText(text) {
  if (!navigator.clipboard) return copyOverPlainHttp(await text);
  const blob = Promise.resolve(text).then((text) => new Blob([text], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}

/**
 * Only HTTPS and localhost have `navigator.clipboard`.
 * @param {string} text
 */
function copyOverPlainHttp(text) {
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!isCopied) throw new Error("the browser does not let this page copy");
}

/** The clipboard's text, or nothing if the browser or the person does not allow it. */
export const pastedText = async () => (await navigator.clipboard?.readText().catch(() => ""))?.trim();
