// The form that starts an invasion.

import { json } from "../lib/api.js";
import { openCreatedGame } from "../lib/game.js";
import { gameNameOf } from "../lib/name.js";
import { rememberForm } from "../lib/remembered-form.js";
import { button, codeBox, errorLine, field, form, row, typedIn } from "../lib/widgets.js";
import { mapFields, ruleFields } from "./fields.js";

export function setupForm() {
  const errors = errorLine();
  const map = mapFields();
  const rules = ruleFields();
  const aliens = codeBox("100");
  const seed = codeBox("", "Random");
  const submit = button("Invade", { icon: "aliens", kind: "primary" });
  aliens.required = true;

  const invade = async () => {
    const query = { aliens: typedIn(aliens), seed: typedIn(seed), ...rules.read() };
    const body = await map.read(query.seed);
    const name = body instanceof File ? gameNameOf(body) : undefined;
    openCreatedGame(await json("/aliens", { query: { ...query, name }, body }));
  };
  const setup = form(
    () => errors.attempt(invade, submit),
    ...map.elements,
    row(field("Aliens", aliens), field("Seed", seed)),
    ...rules.elements,
    submit,
    errors.element,
  );
  rememberForm(setup, "invasion");
  return { element: setup, offer: map.offer, submit: () => setup.requestSubmit() };
}
