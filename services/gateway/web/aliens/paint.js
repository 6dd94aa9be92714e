// Drawing an invasion. The land changes once a round, and what happens on it changes in every frame.

import { clamp } from "../lib/format.js";
import { snap } from "../lib/surface.js";
import { areNeighbours, hasFallen } from "./world.js";

/** @import { Camera } from "../lib/camera.js" */
/** @import { City, Road, World } from "./world.js" */

export const COLOURS = /** @type {const} */ (["board", "road", "city", "ruin", "alien", "muted"]);
/** @typedef {Record<typeof COLOURS[number], string>} Colours */
/** @typedef {{from?: City, to: City}} Walker An alien. Without `from`, it is landing. */

/** In pixels between two cities. */
const ROUND_FROM = 16;
const FACES_FROM = 26;
const NAMES_FROM = 56;
/** More than this would hide the map, so each is then drawn as a stub at both ends. */
const MOST_CURVES = 60;
const STUB_LENGTH = 0.45;
/** The share of a round in which aliens walk. Then the fights flare. */
export const WALKING = 0.6;

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {Colours} colours
   */
  constructor(pen, camera, colours) {
    this.pen = pen;
    this.camera = camera;
    this.colours = colours;
    this.origin = camera.pixelOf({ x: 0n, y: 0n });
    this.radius = clamp(camera.scale * 0.22, 0.5, 11);
  }

  x = (/** @type {City} */ city) => this.origin.left + (city.x + 0.5) * this.camera.scale;
  y = (/** @type {City} */ city) => this.origin.top + (city.y + 0.5) * this.camera.scale;

  isNear = (/** @type {City} */ city) => {
    const [{ width, height, scale }, x, y] = [this.camera, this.x(city), this.y(city)];
    return x > -scale && y > -scale && x < width + scale && y < height + scale;
  };

  /**
   * @param {World} world
   * @param {number} round
   */
  land(world, round) {
    const { pen, colours, radius } = this;
    const { scale } = this.camera;
    const isOpen = (/** @type {Road} */ { from, to }) =>
      !hasFallen(from, round) && !hasFallen(to, round) && (this.isNear(from) || this.isNear(to));
    pen.fillStyle = pen.strokeStyle = colours.road;
    pen.lineWidth = Math.round(clamp(scale / 20, 1, 3));
    if (scale >= 4) {
      for (const streets of [world.eastward, world.southward]) this.#streets(streets.filter(isOpen));
      for (const road of world.detours) if (isOpen(road)) this.#detour(road, world.detours.length <= MOST_CURVES);
    }
    const near = world.cities.filter(this.isNear);
    pen.fillStyle = colours.city;
    for (const city of near) if (!hasFallen(city, round)) this.#dot(this.x(city), this.y(city), radius);
    pen.fillStyle = pen.strokeStyle = colours.ruin;
    for (const city of near) if (hasFallen(city, round)) this.#ruin(this.x(city), this.y(city));
    if (scale >= NAMES_FROM) for (const city of near) this.#name(city, hasFallen(city, round));
  }

  /**
   * @param {Walker[]} walkers
   * @param {number} progress Through their walk, from 0 to 1.
   */
  aliens(walkers, progress) {
    const eased = progress * progress * (3 - 2 * progress);
    const size = clamp(this.camera.scale * 0.3, 2, 14);
    for (const { from, to } of walkers) {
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
    this.pen.fillStyle = this.colours.ruin;
    this.pen.globalAlpha = 0.7 * (1 - progress);
    for (const city of cities.filter(this.isNear))
      this.#circle(this.x(city), this.y(city), reach * (0.4 + 0.6 * progress));
    this.pen.globalAlpha = 1;
  }

  /**
   * Rings a city, and shows where its detours lead.
   * @param {World} world
   * @param {City} city
   */
  highlight(world, city) {
    const { pen } = this;
    [pen.strokeStyle, pen.lineWidth] = [this.colours.alien, 2];
    for (const road of world.detours) if (road.from === city || road.to === city) this.#detour(road, true);
    pen.beginPath();
    pen.arc(this.x(city), this.y(city), this.radius * 1.4 + 4, 0, 2 * Math.PI);
    pen.stroke();
  }

  /** @param {Road[]} streets Those that follow on from each other are drawn as one, which is several times quicker. */
  #streets(streets) {
    const thick = this.pen.lineWidth;
    /** @type {City | undefined} */
    let start;
    for (const [index, { from, to }] of streets.entries()) {
      start ??= from;
      if (streets[index + 1]?.from === to) continue;
      const [left, top] = [this.x(start), this.y(start)];
      this.pen.fillRect(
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
   * @param {boolean} isWhole
   */
  #detour({ from, to }, isWhole) {
    const { pen } = this;
    const [x, y, right, down] = [this.x(from), this.y(from), this.x(to) - this.x(from), this.y(to) - this.y(from)];
    const stub = (STUB_LENGTH * this.camera.scale) / Math.hypot(right, down);
    pen.beginPath();
    pen.moveTo(x, y);
    if (isWhole) pen.quadraticCurveTo(x + right / 2 + down / 4, y + down / 2 - right / 4, x + right, y + down);
    else {
      pen.lineTo(x + right * stub, y + down * stub);
      pen.moveTo(x + right, y + down);
      pen.lineTo(x + right * (1 - stub), y + down * (1 - stub));
    }
    pen.stroke();
  }

  /** @type {(x: number, y: number, radius: number) => void} */
  #circle(x, y, radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** @type {(x: number, y: number, radius: number) => void} Small ones are squares, which are far quicker to draw. */
  #dot(x, y, radius) {
    if (this.camera.scale >= ROUND_FROM) return this.#circle(x, y, radius);
    const side = Math.max(snap(2 * radius), 1);
    this.pen.fillRect(snap(x - side / 2), snap(y - side / 2), side, side);
  }

  /** @type {(x: number, y: number) => void} */
  #ruin(x, y) {
    const { pen, radius } = this;
    if (this.camera.scale < ROUND_FROM) return this.#dot(x, y, radius * 1.5);
    const arm = radius * 0.7;
    [pen.lineWidth, pen.lineCap] = [radius / 2.5, "round"];
    pen.beginPath();
    for (const slope of [-1, 1]) {
      pen.moveTo(x - arm, y - arm * slope);
      pen.lineTo(x + arm, y + arm * slope);
    }
    pen.stroke();
  }

  /** @type {(x: number, y: number, radius: number) => void} */
  #alien(x, y, radius) {
    const { pen } = this;
    pen.fillStyle = this.colours.alien;
    this.#circle(x, y, radius);
    if (this.camera.scale < FACES_FROM) return;
    pen.fillStyle = this.colours.board;
    for (const side of [-1, 1]) {
      pen.beginPath();
      pen.ellipse(x + side * radius * 0.42, y, radius * 0.34, radius * 0.19, -side * 0.6, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /** @type {(city: City, isRuin: boolean) => void} */
  #name(city, isRuin) {
    const { pen, colours } = this;
    const letters = Math.floor(this.camera.scale / 8);
    const name = city.name.length > letters ? `${city.name.slice(0, letters - 1)}…` : city.name;
    const [x, y] = [this.x(city), this.y(city) + this.radius + 17];
    [pen.font, pen.textAlign, pen.lineWidth, pen.lineJoin] = [
      "12px Inter, system-ui, sans-serif",
      "center",
      5,
      "round",
    ];
    [pen.strokeStyle, pen.fillStyle] = [colours.board, isRuin ? colours.ruin : colours.muted];
    pen.strokeText(name, x, y);
    pen.fillText(name, x, y);
  }
}
