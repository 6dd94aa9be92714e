// A map's layout, indexed for drawing, and the round in which each of its cities fell.

/** @import { Fight, Layout, Place } from "../lib/types.js" */

/** @typedef {Place & {fight?: Fight}} City */
/** @typedef {{from: City, to: City}} Road */

export class World {
  /** @type {Road[]} Between neighbouring spots. */
  streets = [];
  /** @type {Road[]} Between cities that the compass directions could not put side by side. */
  detours = [];

  /** @param {Layout} layout */
  constructor({ width, height, cities }) {
    this.width = width;
    this.height = height;
    /** @type {City[]} */
    this.cities = cities;
    this.byName = new Map(this.cities.map((city) => [city.name, city]));
    this.bySpot = new Map(this.cities.map((city) => [`${city.x},${city.y}`, city]));
    for (const [index, from] of this.cities.entries()) {
      for (const end of new Set(from.roads)) {
        const to = end === null ? undefined : this.cities[end];
        const isDrawnFromThere = end !== null && end <= index && to?.roads.includes(index);
        if (to && !isDrawnFromThere) (areNeighbours(from, to) ? this.streets : this.detours).push({ from, to });
      }
    }
  }

  /** @param {Fight[]} fights */
  record(fights) {
    for (const fight of fights) {
      const city = this.byName.get(fight.city);
      if (city) city.fight = fight;
    }
  }
}

/** @type {(one: City, other: City) => boolean} */
export const areNeighbours = (one, other) => Math.abs(one.x - other.x) + Math.abs(one.y - other.y) <= 1;

/** @type {(city: City, round: number) => boolean} */
export const hasFallen = (city, round) => city.fight !== undefined && city.fight.round <= round;
