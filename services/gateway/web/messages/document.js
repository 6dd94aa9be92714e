// The AsyncAPI document, as far as the page reads it.

/** @typedef {{$ref?: string}} Reference */
/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {unknown[]} [enum]
 * @property {unknown} [const]
 * @property {unknown} [default]
 * @property {string} [format]
 * @property {string} [pattern]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minLength]
 * @property {number} [maxLength]
 * @property {number} [minItems]
 * @property {number} [maxItems]
 */
/**
 * @typedef {Reference & {title?: string, summary?: string, description?: string, payload?: Schema, headers?: Schema,
 *   bindings?: {amqp?: {messageType?: string}}, examples?: {name?: string, payload?: unknown, headers?: object}[]}} Message
 */
/**
 * @typedef {Reference & {address?: string | null, title: string, description?: string,
 *   messages?: Record<string, Message>, parameters?: Record<string, {description?: string, enum?: string[]}>,
 *   bindings?: {amqp?: {is?: string}}, "x-public"?: boolean, "x-sent-by"?: string[], "x-taken-by"?: string[],
 *   "x-bound-to"?: string[]}} Channel
 */
/** @typedef {{channel: Channel, reply?: {channel?: Channel, messages?: Message[]}}} Operation */
/**
 * @typedef {{info: {description?: string}, channels: Record<string, Channel>,
 *   operations: Record<string, Operation>}} AsyncApi
 */

/**
 * What a part of the document refers to, or else that part. Words beside a reference outrank those behind it.
 * @template {Reference} Part
 * @param {AsyncApi} api
 * @param {Part} part
 * @returns {Part}
 */
export function resolve(api, part) {
  const { $ref, ...own } = part;
  if (!$ref) return part;
  /** @type {unknown} */
  let target = api;
  for (const step of $ref.split("/").slice(1)) {
    const key = decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target = /** @type {Record<string, unknown> | undefined} */ (target)?.[key];
  }
  if (!target) throw new Error(`the document lacks ${$ref}`);
  return { ...resolve(api, /** @type {Part} */ (target)), ...own };
}

/**
 * The last step of a reference, which is the name of what it refers to.
 * @param {Reference} part
 */
export const referredName = ({ $ref }) => $ref?.split("/").at(-1);
