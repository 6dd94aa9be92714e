// The map of trials, shaded by each city's chance of falling at one point.

import { mapCanvas } from "../aliens/map.js";
import { SHADES } from "../aliens/paint.js";
import { MAX_CITIES } from "../aliens/record.js";
import { World } from "../aliens/world.js";
import { json } from "../lib/api.js";
import { fill, h, refill, whenChanged } from "../lib/dom.js";
import { counted, exact, percent } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { panel } from "../lib/widgets.js";

/** @import { City } from "../aliens/world.js" */
/** @import { CityChances, TrialPoint } from "../lib/schemas.js" */

const FETCH_EVERY_MS = 200;
/** How many of the likeliest cities are listed, and of the safest. */
const LISTED = 3;

/**
 * @param {string} id
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 */
export function oddsMap(id, onError, signal) {
  /** @type {World | undefined} */
  let world;
  /** @type {number | undefined} */
  let aliens;
  const map = mapCanvas(signal);
  const subtitle = h("span", { class: "muted" });
  const title = h("h2", {}, "Chance of falling ", subtitle);
  const scale = h("p", { class: "scale" });
  const list = h("ol", { class: "picks" });
  const extremes = panel("Likeliest to fall, and safest", list);
  extremes.hidden = true;
  const element = h("section", { "aria-label": "Map" }, h("header", {}, title, map.zoomButtons), map.element, scale);

  const load = coalescedTask(
    async () => {
      if (!world) {
        world = new World(await json(`/trials/${id}/layout`, { signal }));
        map.open(world);
      }
      if (aliens === undefined) return;
      /** @type {CityChances} */
      const odds = await json(`/trials/${id}/cities`, { query: { aliens }, signal });
      const { least, most } = shade(world.cities, odds.chances);
      map.repaint();
      fill(subtitle, `with ${counted(odds.aliens, "alien")}`);
      if (least < most) fill(scale, percent(least), h("span", {}, ...SHADES.map(swatch)), percent(most));
      else fill(scale, `Every city has the same chance, ${percent(least)}.`);
      refill(list, ...outliers(world.cities).map((city) => cityItem(city, map.visit)));
      extremes.hidden = false;
    },
    { signal, onError, everyMs: FETCH_EVERY_MS },
  );
  const loadIfChanged = whenChanged(load);

  /** @type {(cities: number, point: TrialPoint | undefined) => void} */
  const show = (cities, point) => {
    aliens = point?.aliens;
    if (cities <= MAX_CITIES) loadIfChanged([aliens, point?.trials]);
    else fill(scale, `A map of more than ${exact(MAX_CITIES)} cities is not drawn. The CSV has every city.`);
  };
  return { element, extremes, show };
}

/**
 * Gives each city its odds. The shades span only the chances that occur, since those are often close together.
 * @param {City[]} cities
 * @param {number[]} chances
 */
function shade(cities, chances) {
  const least = chances.reduce((one, other) => Math.min(one, other), 1);
  const most = chances.reduce((one, other) => Math.max(one, other), 0);
  for (const [index, city] of cities.entries()) {
    const chance = chances[index] ?? 0;
    const place = least < most ? (chance - least) / (most - least) : chance;
    city.odds = { chance, shade: SHADES[Math.floor(place * SHADES.length)] ?? "heat-6" };
  }
  return { least, most };
}

/** @param {City[]} cities */
function outliers(cities) {
  const sorted = cities.toSorted((one, other) => (other.odds?.chance ?? 0) - (one.odds?.chance ?? 0));
  return [...new Set([...sorted.slice(0, LISTED), ...sorted.slice(-LISTED)])];
}

/** @type {(city: City, visit: (name: string) => void) => HTMLElement} */
function cityItem({ name, odds }, visit) {
  const attributes = { type: "button", title: "Show it on the map", "data-key": name, onclick: () => visit(name) };
  const chance = h("span", {}, percent(odds?.chance ?? 0), odds && swatch(odds.shade));
  return h("li", {}, h("button", attributes, h("strong", {}, name), chance));
}

/** @param {string} shade */
function swatch(shade) {
  const element = h("i");
  element.style.background = `var(--${shade})`;
  return element;
}
