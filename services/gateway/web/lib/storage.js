// Small things to remember. A browser that is set to block cookies throws at any use of its storage.

/**
 * A value that lasts as long as its storage does, or where that is blocked, as long as the page.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
export function storedValue(storage, key) {
  /** @type {string | null} */
  let fallback = null;
  return {
    get() {
      try {
        return fallback ?? window[storage].getItem(key);
      } catch {
        return fallback;
      }
    },
    /** @param {string | null} value */
    set(value) {
      fallback = null;
      try {
        if (value === null) window[storage].removeItem(key);
        else window[storage].setItem(key, value);
      } catch {
        // The storage is blocked, or full.
        fallback = value;
      }
    },
  };
}
