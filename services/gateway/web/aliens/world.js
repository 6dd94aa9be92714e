// A map's layout, indexed for drawing, and the round in which each of its cities fell.

/** @import { Fight, Layout, Place } from "../lib/schemas.js" */

/** @typedef {{chance: number, shade: `heat-${1 | 2 | 3 | 4 | 5 | 6}`}} Odds How often a city fell in trials. */
/** @typedef {Place & {fight?: Fight, odds?: Odds}} City */
/** @typedef {{from: City, to: City}} Road */

export class World {
  /** @type {Road[]} Between neighbours in a row, in the order of their spots. */
  eastward = [];
  /** @type {Road[]} The same for columns. */
  southward = [];
  /** @type {Road[]} Between cities that the compass directions could not put side by side. */
  detours = [];

  /** @param {Layout} layout */
  constructor({ width, height, cities }) {
    this.width = width;
    this.height = height;
    /** @type {City[]} */
    this.cities = cities;
    this.byName = new Map(this.cities.map((city) => [city.name, city]));
    this.byPosition = new Map(this.cities.map((city) => [`${city.x},${city.y}`, city]));
    for (const [index, from] of this.cities.entries()) {
      for (const end of new Set(from.roads)) {
        const to = end === null ? undefined : this.cities[end];
        const isDrawnFromThere = end !== null && end <= index && to?.roads.includes(index);
        if (to && !isDrawnFromThere) this.#addRoad(from, to);
      }
    }
    this.eastward.sort((one, other) => one.from.y - other.from.y || one.from.x - other.from.x);
    this.southward.sort((one, other) => one.from.x - other.from.x || one.from.y - other.from.y);
  }

  /** @param {Fight[]} fights */
  record(fights) {
    for (const fight of fights) {
      const city = this.byName.get(fight.city);
      if (city) city.fight = fight;
    }
  }

  /** @type {(one: City, other: City) => void} */
  #addRoad(one, other) {
    const [from, to] = one.x + one.y < other.x + other.y ? [one, other] : [other, one];
    if (!areNeighbours(from, to)) this.detours.push({ from, to });
    else (from.y === to.y ? this.eastward : this.southward).push({ from, to });
  }
}

/** @type {(one: City, other: City) => boolean} */
export const areNeighbours = (one, other) => Math.abs(one.x - other.x) + Math.abs(one.y - other.y) <= 1;

/** @type {(city: City, round: number) => boolean} */
export const isDestroyed = (city, round) => city.fight !== undefined && city.fight.round <= round;
