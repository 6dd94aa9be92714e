// Numbers and times in words.

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const SCIENTIFIC = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 3 });
const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const RELATIVE = new Intl.RelativeTimeFormat("en", { style: "short" });
const CLOCK = new Intl.DateTimeFormat("en-GB", {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
];

/** @typedef {string | number | bigint} Numeric */

/**
 * Every digit, in groups.
 * @param {Numeric} value
 */
export function exact(value) {
  if (typeof value !== "string") return NUMBERS.format(value);
  return NUMBERS.format(value.includes(".") ? Number(value) : BigInt(value));
}

/**
 * At most nine characters.
 * @param {Numeric} value
 */
export function brief(value) {
  const size = Math.abs(Number(value));
  if (size < 1e7) return exact(value);
  return size < 1e15 ? SHORT.format(Number(value)) : SCIENTIFIC.format(Number(value)).toLowerCase();
}

/**
 * To three significant digits, as in 12,300 or 1.23M.
 * @param {number} value
 */
export const roughly = (value) => (value < 1e6 ? exact(Number(value.toPrecision(3))) : SHORT.format(value));

/** @param {number} share From 0 to 1. */
export const percent = (share) => PERCENT.format(share);

/**
 * @param {Numeric} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${exact(count)} ${Number(count) === 1 ? one : many}`;
}

/** @param {string} time In RFC 3339. */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, length] = SECONDS_IN.find(([, length]) => seconds >= length) ?? [];
  return unit && length ? RELATIVE.format(-Math.floor(seconds / length), unit) : "just now";
}

/** @param {string} time In RFC 3339. */
export const clockTime = (time) => CLOCK.format(new Date(time));

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = milliseconds / 1000;
  if (Math.abs(seconds) < 10) return `${exact(milliseconds)} ms`;
  const [unit, length] = SECONDS_IN.find(([, length]) => Math.abs(seconds) >= 2 * length) ?? ["second", 1];
  return new Intl.NumberFormat("en", { style: "unit", unit, maximumFractionDigits: 1 }).format(seconds / length);
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * The end of an id, since a UUIDv7 begins with the time.
 * @param {string} id
 */
export const shortId = (id) => id.slice(-8);

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);
