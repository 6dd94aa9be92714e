// Requests to the gateway. Each carries the token, if there is one, and a refusal becomes an `ApiError`.

import { h } from "./dom.js";
import { askForToken, storedToken } from "./token.js";

/** @import { PlainCount } from "./schemas.js" */

const UNREACHABLE = 0;
const RETRYABLE_STATUSES = [UNREACHABLE, 429, 502, 503, 504];
/** The browser needs a download's address only until it has begun to save. */
const DOWNLOAD_MS = 60_000;

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

const unreachable = () => new ApiError(UNREACHABLE, "Warren cannot be reached");

/**
 * Whether the same request may succeed later.
 * @param {unknown} error
 */
export const isRetryable = (error) => error instanceof ApiError && RETRYABLE_STATUSES.includes(error.status);

/**
 * @typedef {object} Options
 * @property {string} [base] What the path is under, relative to the page: `api/v1` by default.
 * @property {string} [method] POST if there is a body, and otherwise GET.
 * @property {Record<string, string | number | bigint | boolean | undefined>} [query]
 * @property {Blob | object} [body] A file as it is, or settings as JSON.
 * @property {string} [accept]
 * @property {AbortSignal} [signal]
 * @property {number} [timeoutMs] In place of a signal: how long to wait, not counting time spent on the token.
 */

/**
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Response>}
 */
export async function request(path, options = {}) {
  const { base = "api/v1", body, method = body ? "POST" : "GET", query = {}, accept = "*/*", timeoutMs } = options;
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : options.signal;
  // Relative, as is every address in the page, so that it works behind a proxy at any path.
  const url = new URL(`${base}${path}`, location.href);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
  const token = storedToken();
  const headers = new Headers({ accept });
  if (token) headers.set("authorization", `Bearer ${token}`);
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  if (typeof sent === "string") headers.set("content-type", "application/json");

  const response = await fetch(url, { method, headers, body: sent, signal }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `the server answered ${response.status}`;
  if (response.status !== 401) throw new ApiError(response.status, detail);
  if (token === storedToken()) await askForToken(token ? detail : undefined);
  return request(path, options);
}

/**
 * @template Answer
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Answer>}
 */
export async function json(path, options) {
  return (await request(path, options)).json().catch(() => {
    throw unreachable();
  });
}

/**
 * @param {string} path
 * @param {Options} [options]
 */
export async function file(path, options) {
  return (await request(path, options)).blob();
}

/**
 * Saves a file as a download. A plain link would not carry the token.
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * The server's reading of a count such as `2^40`, for when the page needs its value.
 * @param {string} text
 */
export async function readCount(text) {
  /** @type {PlainCount} */
  const { count } = await json("/count", { query: { text } });
  return BigInt(count);
}
