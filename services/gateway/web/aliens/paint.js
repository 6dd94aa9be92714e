// Drawing an invasion. The land changes once a round, and what happens on it changes in every frame.

import { clamp } from "../lib/format.js";
import { snap } from "../lib/surface.js";
import { areNeighbours, isDestroyed } from "./world.js";

/** @import { Camera } from "../lib/camera.js" */
/** @import { City, Road, World } from "./world.js" */

/** The shades of a city's chance of falling, from the safest. */
export const SHADES = /** @type {const} */ (["heat-1", "heat-2", "heat-3", "heat-4", "heat-5", "heat-6"]);
export const COLOURS = /** @type {const} */ (["board", "road", "city", "ruin", "alien", "muted", ...SHADES]);
/** @typedef {Record<typeof COLOURS[number], string>} Colours */
/** @typedef {{from?: City, to: City}} AlienMove An alien. Without `from`, it is landing. */

/** The scales, in pixels between two cities, from which cities are round, aliens have faces and names are shown. */
const ROUND_FROM = 16;
const FACES_FROM = 26;
const NAMES_FROM = 56;
/** More than this would hide the map, so each is then drawn as a stub at both ends. */
const MAX_CURVES = 60;
const STUB_LENGTH = 0.45;
const MAX_SHADED_RADIUS = 14;
/** The share of a round in which aliens walk. Then the fights flare. */
export const MOVEMENT_SHARE = 0.6;

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Colours} colours
   */
  constructor(context, camera, colours) {
    this.context = context;
    this.camera = camera;
    this.colours = colours;
    this.origin = camera.pixelOf({ x: 0n, y: 0n });
    this.radius = clamp(camera.scale * 0.22, 0.5, 11);
  }

  x = (/** @type {City} */ city) => this.origin.left + (city.x + 0.5) * this.camera.scale;
  y = (/** @type {City} */ city) => this.origin.top + (city.y + 0.5) * this.camera.scale;

  isNear = (/** @type {City} */ city) => {
    const { width, height, scale } = this.camera;
    const x = this.x(city);
    const y = this.y(city);
    return x > -scale && y > -scale && x < width + scale && y < height + scale;
  };

  /**
   * @param {World} world
   * @param {number} round
   */
  land(world, round) {
    const { context, colours, radius } = this;
    const { scale } = this.camera;
    const isOpen = (/** @type {Road} */ { from, to }) =>
      !isDestroyed(from, round) && !isDestroyed(to, round) && (this.isNear(from) || this.isNear(to));
    context.fillStyle = colours.road;
    context.strokeStyle = colours.road;
    context.lineWidth = Math.round(clamp(scale / 20, 1, 3));
    if (scale >= 4) {
      for (const streets of [world.eastward, world.southward]) this.#streets(streets.filter(isOpen));
      for (const road of world.detours)
        if (isOpen(road)) this.#detour(road, { isWhole: world.detours.length <= MAX_CURVES });
    }
    const near = world.cities.filter(this.isNear);
    // A colour needs more room than a mark does. Squares meet, so that a large map is one sheet.
    const shadedRadius = scale < ROUND_FROM ? scale / 2 : Math.min(scale * 0.33, MAX_SHADED_RADIUS);
    context.fillStyle = colours.city;
    for (const city of near) if (!city.odds && !isDestroyed(city, round)) this.#dot(this.x(city), this.y(city), radius);
    for (const shade of SHADES) {
      context.fillStyle = colours[shade];
      for (const city of near) if (city.odds?.shade === shade) this.#dot(this.x(city), this.y(city), shadedRadius);
    }
    context.fillStyle = colours.ruin;
    context.strokeStyle = colours.ruin;
    for (const city of near) if (isDestroyed(city, round)) this.#ruin(this.x(city), this.y(city));
    if (scale >= NAMES_FROM) for (const city of near) this.#name(city, isDestroyed(city, round));
  }

  /**
   * @param {AlienMove[]} alienMoves
   * @param {number} progress Through their walk, from 0 to 1.
   */
  aliens(alienMoves, progress) {
    const eased = progress * progress * (3 - 2 * progress);
    const size = clamp(this.camera.scale * 0.3, 2, 14);
    for (const { from, to } of alienMoves) {
      // One that takes a detour is not drawn flying across the map: it appears at the far end.
      const start = from && areNeighbours(from, to) ? from : undefined;
      if (!this.isNear(to)) continue;
      const between = (/** @type {(city: City) => number} */ axis) =>
        axis(to) + (axis(start ?? to) - axis(to)) * (1 - eased);
      this.#alien(between(this.x), between(this.y), start ? size : size * eased);
    }
  }

  /**
   * @param {City[]} cities
   * @param {number} progress From 0 to 1.
   */
  flares(cities, progress) {
    const reach = clamp(this.camera.scale * 0.9, 6, 48);
    this.context.fillStyle = this.colours.ruin;
    this.context.globalAlpha = 0.7 * (1 - progress);
    for (const city of cities.filter(this.isNear))
      this.#circle(this.x(city), this.y(city), reach * (0.4 + 0.6 * progress));
    this.context.globalAlpha = 1;
  }

  /**
   * Rings a city, and shows where its detours lead.
   * @param {World} world
   * @param {City} city
   */
  highlight(world, city) {
    const { context } = this;
    context.strokeStyle = this.colours.alien;
    context.lineWidth = 2;
    for (const road of world.detours) if (road.from === city || road.to === city) this.#detour(road, { isWhole: true });
    context.beginPath();
    context.arc(this.x(city), this.y(city), this.radius * 1.4 + 4, 0, 2 * Math.PI);
    context.stroke();
  }

  /** @param {Road[]} streets Those that follow on from each other are drawn as one, which is several times quicker. */
  #streets(streets) {
    const thick = this.context.lineWidth;
    /** @type {City | undefined} */
    let start;
    for (const [index, { from, to }] of streets.entries()) {
      start ??= from;
      if (streets[index + 1]?.from === to) continue;
      const left = this.x(start);
      const top = this.y(start);
      this.context.fillRect(
        snap(left - thick / 2),
        snap(top - thick / 2),
        this.x(to) - left + thick,
        this.y(to) - top + thick,
      );
      start = undefined;
    }
  }

  /**
   * @param {Road} road
   * @param {{isWhole: boolean}} options A road that is not drawn whole is a stub at each end.
   */
  #detour({ from, to }, { isWhole }) {
    const { context } = this;
    const x = this.x(from);
    const y = this.y(from);
    const right = this.x(to) - this.x(from);
    const down = this.y(to) - this.y(from);
    const stub = (STUB_LENGTH * this.camera.scale) / Math.hypot(right, down);
    context.beginPath();
    context.moveTo(x, y);
    if (isWhole) context.quadraticCurveTo(x + right / 2 + down / 4, y + down / 2 - right / 4, x + right, y + down);
    else {
      context.lineTo(x + right * stub, y + down * stub);
      context.moveTo(x + right, y + down);
      context.lineTo(x + right * (1 - stub), y + down * (1 - stub));
    }
    context.stroke();
  }

  /** @type {(x: number, y: number, radius: number) => void} */
  #circle(x, y, radius) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  /** @type {(x: number, y: number, radius: number) => void} Small ones are squares, which are far quicker to draw. */
  #dot(x, y, radius) {
    if (this.camera.scale >= ROUND_FROM) return this.#circle(x, y, radius);
    const side = Math.max(snap(2 * radius), 1);
    this.context.fillRect(snap(x - side / 2), snap(y - side / 2), side, side);
  }

  /** @type {(x: number, y: number) => void} */
  #ruin(x, y) {
    const { context, radius } = this;
    if (this.camera.scale < ROUND_FROM) return this.#dot(x, y, radius * 1.5);
    const arm = radius * 0.7;
    context.lineWidth = radius / 2.5;
    context.lineCap = "round";
    context.beginPath();
    for (const slope of [-1, 1]) {
      context.moveTo(x - arm, y - arm * slope);
      context.lineTo(x + arm, y + arm * slope);
    }
    context.stroke();
  }

  /** @type {(x: number, y: number, radius: number) => void} */
  #alien(x, y, radius) {
    const { context } = this;
    context.fillStyle = this.colours.alien;
    this.#circle(x, y, radius);
    if (this.camera.scale < FACES_FROM) return;
    context.fillStyle = this.colours.board;
    for (const side of [-1, 1]) {
      context.beginPath();
      context.ellipse(x + side * radius * 0.42, y, radius * 0.34, radius * 0.19, -side * 0.6, 0, 2 * Math.PI);
      context.fill();
    }
  }

  /** @type {(city: City, isRuin: boolean) => void} */
  #name(city, isRuin) {
    const { context, colours } = this;
    const letters = Math.floor(this.camera.scale / 8);
    const name = city.name.length > letters ? `${city.name.slice(0, letters - 1)}…` : city.name;
    const x = this.x(city);
    const y = this.y(city) + this.radius + 17;
    context.font = "12px Inter, system-ui, sans-serif";
    context.textAlign = "center";
    context.lineWidth = 5;
    context.lineJoin = "round";
    context.strokeStyle = colours.board;
    context.fillStyle = isRuin ? colours.ruin : colours.muted;
    context.strokeText(name, x, y);
    context.fillText(name, x, y);
  }
}
