// A JSON schema as a list of fields, with their types and ranges. What is nested is made when it is opened.

import { fill, h } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { withCode } from "../lib/widgets.js";
import { referredName, resolve } from "./document.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { AsyncApi, Schema } from "./document.js" */

/** Formats that only say how the server holds a number. */
const NUMBER_FORMATS = ["int32", "int64", "float", "double"];

/**
 * @param {string} label
 * @param {() => Child[]} content
 * @param {Child} [remark]
 */
export function disclosure(label, content, remark) {
  const body = h("div", { class: "stack" });
  const summary = h("summary", {}, h("strong", {}, label), remark);
  return h("details", { ontoggle: () => body.hasChildNodes() || fill(body, ...content()) }, summary, body);
}

/**
 * The fields of an object, or the forms that a value may take.
 * @param {AsyncApi} api
 * @param {Schema} given
 * @returns {Child[]}
 */
export function fieldList(api, given) {
  const schema = resolve(api, given);
  if (schema.items) return fieldList(api, schema.items);
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) =>
    fieldItem(api, name, field, !!schema.required?.includes(name)),
  );
  const own = fields.length > 0 && h("ul", { class: "fields" }, ...fields);
  const forms = formsOf(schema).filter((form) => hasFields(api, form));
  if (forms.length <= 1) return [own, ...forms.flatMap((form) => fieldList(api, form))];
  const choices = forms.map((form, index) => {
    const { description = "" } = resolve(api, form);
    const remark = h("span", { class: "muted" }, ...withCode(description));
    return disclosure(formName(api, form) ?? `Form ${index + 1}`, () => fieldList(api, form), remark);
  });
  return [own, h("div", { class: "forms" }, h("small", {}, "One of"), ...choices)];
}

/** @param {Schema} schema */
const formsOf = ({ oneOf = [], anyOf = [] }) => [...oneOf, ...anyOf];

/** @type {(api: AsyncApi, given: Schema) => boolean} */
export function hasFields(api, given) {
  const schema = resolve(api, given);
  if (Object.keys(schema.properties ?? {}).length) return true;
  return schema.items ? hasFields(api, schema.items) : formsOf(schema).some((form) => hasFields(api, form));
}

/**
 * A form goes by the field that is fixed in it, such as an event's `type`, or else by its name or its only field.
 * @type {(api: AsyncApi, form: Schema) => string | undefined}
 */
function formName(api, form) {
  const { title, properties = {} } = resolve(api, form);
  const { type, kind } = properties;
  const tag = type ?? kind;
  const values = tag ? valuesOf(resolve(api, tag)) : [];
  if (values.length === 1) return `${values[0]}`;
  const names = Object.keys(properties);
  return title ?? referredName(form) ?? (names.length === 1 ? names[0] : undefined);
}

/** @param {Schema} schema */
const valuesOf = (schema) => ("const" in schema ? [schema.const] : (schema.enum ?? []));

/** @type {(api: AsyncApi, name: string, given: Schema, isRequired: boolean) => HTMLElement} */
function fieldItem(api, name, given, isRequired) {
  const schema = resolve(api, given);
  const description = [schema, ...formsOf(schema).map((form) => resolve(api, form))].find((part) => part.description);
  return h(
    "li",
    {},
    h("span", {}, h("code", {}, name), !isRequired && h("small", {}, " optional")),
    h("span", { class: "type" }, describeType(api, given)),
    h("span", { class: "muted" }, ...withCode(description?.description ?? "")),
    hasFields(api, given) && disclosure("Its fields", () => fieldList(api, given)),
  );
}

/**
 * Such as "integer · 0 to 60,000".
 * @type {(api: AsyncApi, given: Schema) => string}
 */
export function describeType(api, given) {
  const schema = resolve(api, given);
  const { type = [], format, pattern, items } = schema;
  const values = valuesOf(schema).map((value) => JSON.stringify(value));
  const forms = formsOf(schema).map((form) => describeType(api, form));
  const types = [type].flat().map((name) => (name === "array" && items ? listOf(describeType(api, items)) : name));
  const choices = [values, forms, types].find((list) => list.length) ?? ["any JSON"];
  const parts = [
    [...new Set(choices)].join(" | "),
    format && !NUMBER_FORMATS.includes(format) && format,
    range(schema.minimum, schema.maximum, ""),
    range(schema.minLength, schema.maxLength, " characters"),
    range(schema.minItems, schema.maxItems, " items"),
    pattern && `like ${pattern}`,
    schema.default !== undefined && `${JSON.stringify(schema.default)} by default`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {string} item */
const listOf = (item) => (item.includes(" ") ? `list of (${item})` : `list of ${item}`);

/** @type {(least: number | undefined, most: number | undefined, unit: string) => string} */
function range(least, most, unit) {
  // Past 2^53 the number has been rounded on its way here.
  const shown = (/** @type {number} */ limit) =>
    Number.isSafeInteger(Math.trunc(limit)) ? exact(limit) : `about ${limit.toExponential(1)}`;
  if (least === undefined) return most === undefined ? "" : `at most ${shown(most)}${unit}`;
  if (most === undefined) return `at least ${shown(least)}${unit}`;
  return least === most ? `${shown(least)}${unit}` : `${shown(least)} to ${shown(most)}${unit}`;
}
