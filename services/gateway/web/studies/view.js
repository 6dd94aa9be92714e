// Studies: a census or trials, beside the forms that start another.

import { fill, h } from "../lib/dom.js";
import { acceptFiles } from "../lib/files.js";
import { panel, segmented } from "../lib/widgets.js";
import { showCensus } from "./census.js";
import { censusForm, trialsForm } from "./forms.js";
import { showTrials } from "./trials.js";
import { welcome } from "./welcome.js";

/** @import { Route } from "../lib/types.js" */

/** @typedef {"census" | "trials"} Kind */

/** @type {{value: Kind, label: string}[]} */
const KINDS = [
  { value: "census", label: "Census" },
  { value: "trials", label: "Trials" },
];

/**
 * Made once, so that what was typed stays for the next study.
 * @type {{census: ReturnType<typeof censusForm>, trials: ReturnType<typeof trialsForm>} | undefined}
 */
let madeForms;

/**
 * @param {Kind} kind
 * @param {Route} route
 */
export function showStudies(kind, route) {
  madeForms ??= { census: censusForm(), trials: trialsForm() };
  const forms = madeForms;
  const kindChoice = h("div");
  const chosenForm = h("div");
  const setup = h("div", { class: "stack" }, kindChoice, chosenForm);
  const showForm = (/** @type {Kind} */ chosen) => {
    fill(chosenForm, forms[chosen].element);
    chosenForm.className = `of-${chosen}`;
  };
  const chooseForm = (/** @type {Kind} */ chosen) => {
    fill(kindChoice, segmented("Study", KINDS, chosen, showForm));
    showForm(chosen);
  };
  chooseForm(kind);

  const starter = (/** @type {Kind} */ chosen) => () => {
    chooseForm(chosen);
    forms[chosen].submit();
  };
  const offerMap = (/** @type {Blob} */ content) => {
    chooseForm("trials");
    forms.trials.offer(content);
  };
  const shown = route.id ? { census: showCensus, trials: showTrials }[kind](route.id, route) : undefined;
  const settings = shown
    ? [h("details", { class: "panel" }, h("summary", {}, h("h2", {}, "New study")), setup), ...shown.aside]
    : [panel("New study", setup)];
  const stage = h(
    "section",
    { class: "stage card" },
    ...(shown?.stage ?? [welcome({ census: starter("census"), trials: starter("trials") })]),
  );
  acceptFiles(stage, offerMap, route.signal);
  return h(
    "div",
    { class: `workbench studies ${shown ? `of-${kind}` : ""}` },
    stage,
    h("aside", { class: "card", "aria-label": "Settings and details" }, ...settings),
  );
}
