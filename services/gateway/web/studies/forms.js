// The forms that start a study. Counts are sent as they were typed, since the API reads `1e6` and `5,000`.

import { mapFields, ruleFields } from "../aliens/fields.js";
import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { openCreatedGame } from "../lib/game.js";
import { coalescedTask } from "../lib/pacing.js";
import { rememberForm } from "../lib/remembered-form.js";
import { button, codeBox, errorLine, field, form, row, segmented, select, typedIn } from "../lib/widgets.js";

/** Well-known rules, by their notation. */
export const RULES = {
  "B3/S23": "Conway's Life",
  "B36/S23": "HighLife",
  "B3678/S34678": "Day & Night",
  "B2/S": "Seeds",
  "B3/S12345": "Maze",
  "B368/S245": "Morley",
  "B1357/S1357": "Replicator",
};

/**
 * @param {string} value
 * @param {string} [placeholder] Without one, the box must be filled.
 */
const textBox = (value, placeholder) => Object.assign(codeBox(value, placeholder), { required: !placeholder });

export function censusForm() {
  const errors = errorLine();
  const soups = textBox("100,000");
  const seed = textBox("", "Random");
  const rule = textBox("B3/S23");
  const named = select({ ...RULES, "": "Other" });
  const symmetry = select({ C1: "C1" });
  const submit = button("Count the objects", { icon: "census", kind: "primary" });
  named.addEventListener("change", () => {
    rule.value = named.value;
    if (!named.value) rule.focus();
  });
  rule.addEventListener("input", () => {
    named.value = rule.value in RULES ? rule.value : "";
  });

  const listSymmetries = async () => {
    /** @type {{components: {schemas: {Symmetry: {enum: string[]}}}}} */
    const { components } = await json("/openapi.json", { base: "." });
    fill(symmetry, ...components.schemas.Symmetry.enum.map((name) => h("option", { value: name }, name)));
  };
  coalescedTask(listSymmetries, { signal: new AbortController().signal, onError: errors.show })();

  const start = async () => {
    // A seed is any text, so even its spaces count.
    const body = {
      soups: typedIn(soups),
      seed: seed.value || undefined,
      rule: typedIn(rule),
      symmetry: symmetry.value,
    };
    openCreatedGame(await json("/census", { body }));
  };
  const element = form(
    () => errors.attempt(start, submit),
    row(field("Soups", soups), field("Seed", seed)),
    row(field("Rule", rule), field("Known as", named)),
    field("Symmetry", symmetry, "C1 is none"),
    submit,
    errors.element,
  );
  return { element, submit: () => element.requestSubmit() };
}

/** @type {{value: "destroy" | "aliens", label: string}[]} */
const QUESTIONS = [
  { value: "destroy", label: "Find how many" },
  { value: "aliens", label: "Try a list" },
];

export function trialsForm() {
  const errors = errorLine();
  const map = mapFields();
  const rules = ruleFields();
  const destroy = textBox("50%");
  const aliens = textBox("50..800/50");
  const trials = textBox("1,000");
  const seed = textBox("", "Random");
  const submit = button("Run the trials", { icon: "trials", kind: "primary" });

  const pages = {
    destroy: h("fieldset", {}, field("Share to destroy", destroy, "on average")),
    aliens: h("fieldset", {}, field("Numbers of aliens", aliens, "as 100,400 or 50..800/50")),
  };
  const ask = (/** @type {"destroy" | "aliens"} */ question) => {
    for (const [name, page] of Object.entries(pages)) {
      page.hidden = name !== question;
      page.disabled = name !== question;
    }
  };
  ask("destroy");

  const start = async () => {
    const goal = pages.destroy.hidden ? { aliens: typedIn(aliens) } : { destroy: typedIn(destroy) };
    const query = { ...goal, trials: typedIn(trials), seed: typedIn(seed), ...rules.read() };
    openCreatedGame(await json("/trials", { query, body: await map.read(query.seed) }));
  };
  const element = form(
    () => errors.attempt(start, submit),
    ...map.elements,
    segmented("Question", QUESTIONS, "destroy", ask),
    ...Object.values(pages),
    row(field("Trials", trials, "at each point"), field("Seed", seed)),
    ...rules.elements,
    submit,
    errors.element,
  );
  rememberForm(element, "trials");
  return { element, offer: map.offer, submit: () => element.requestSubmit() };
}
