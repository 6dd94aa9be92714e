// The map on its canvas: it shows one moment of an invasion at a time, and names the city under the pointer.

import { Camera } from "../lib/camera.js";
import { fill, h } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { perFrame } from "../lib/pacing.js";
import { freshPen, surface } from "../lib/surface.js";
import { palette } from "../lib/theme.js";
import { describeFight, describeRound } from "./log.js";
import { COLOURS, Painter, WALKING } from "./paint.js";
import { hasFallen, World } from "./world.js";

/** @import { Point } from "../lib/surface.js" */
/** @import { Walker } from "./paint.js" */
/** @import { City } from "./world.js" */

/**
 * @typedef {object} Moment
 * @property {number} round -1 before the landing.
 * @property {Walker[]} walkers
 * @property {number} [since] The round shown before, if the way from there is to be animated.
 * @property {number} [milliseconds]
 */

const SCALES = { least: 0.25, most: 160 };
/** Close enough to read names. */
const VISIT_SCALE = 88;
const LABEL = "Map. Arrow keys pan, plus and minus zoom, and F fits.";

/** @param {AbortSignal} signal */
export function mapCanvas(signal) {
  let world = new World({ width: 1, height: 1, cities: [] });
  /** @type {Moment} */
  let moment = { round: -1, walkers: [] };
  let began = 0;
  /** @type {City[]} */
  let falling = [];
  /** @type {City | undefined} */
  let pointed;
  /** The land is drawn apart and kept, with the round that it shows. */
  const land = h("canvas");
  /** @type {number | undefined} */
  let landRound;
  const tooltip = h("div", { class: "tooltip" });

  const redraw = perFrame(() => {
    if (!camera.width || !camera.height) return;
    const progress = moment.milliseconds ? clamp((performance.now() - began) / moment.milliseconds, 0, 1) : 1;
    const round = progress < WALKING ? (moment.since ?? moment.round) : moment.round;
    if (round !== landRound) new Painter(freshPen(land, camera), camera, colours).land(world, round);
    landRound = round;

    const painter = new Painter(freshPen(canvas, camera), camera, colours);
    painter.pen.drawImage(land, 0, 0, camera.width, camera.height);
    painter.aliens(
      moment.walkers.filter(({ to }) => !hasFallen(to, round)),
      Math.min(progress / WALKING, 1),
    );
    if (progress >= WALKING && progress < 1) painter.flares(falling, (progress - WALKING) / (1 - WALKING));
    if (pointed) painter.highlight(world, pointed);
    showTooltip(painter, round);
    if (progress < 1) redraw();
  });
  const repaint = () => {
    landRound = undefined;
    redraw();
  };

  /** @type {(painter: Painter, round: number) => void} */
  function showTooltip(painter, round) {
    if (!pointed) return fill(tooltip);
    const fight = hasFallen(pointed, round) ? pointed.fight : undefined;
    fill(
      tooltip,
      h("strong", {}, pointed.name),
      fight && h("small", {}, `${describeRound(fight.round)}: ${describeFight(fight)}`),
    );
    const left = clamp(painter.x(pointed) - tooltip.offsetWidth / 2, 4, camera.width - tooltip.offsetWidth - 4);
    const above = painter.y(pointed) - tooltip.offsetHeight - 24;
    tooltip.style.translate = `${left}px ${above < 0 ? painter.y(pointed) + 24 : above}px`;
  }

  /** @param {Point | undefined} point */
  function hover(point) {
    const spot = point && camera.spotAt(point.left, point.top);
    pointed = spot && world.bySpot.get(`${spot.x},${spot.y}`);
    redraw();
  }

  const camera = new Camera(SCALES, repaint);
  const colours = palette(COLOURS, repaint, signal);
  const fit = () => camera.fit({ x: 0n, y: 0n, width: BigInt(world.width), height: BigInt(world.height) });
  const { canvas, zoomButtons } = surface(LABEL, camera, { fit, hover }, signal);

  return {
    element: h("div", { class: "viewer" }, canvas, tooltip),
    zoomButtons,
    /** @param {World} opened */
    open(opened) {
      world = opened;
      fit();
    },
    /** @param {Moment} next */
    show(next) {
      [moment, began] = [next, performance.now()];
      const { round, since = round } = next;
      falling = world.cities.filter((city) => hasFallen(city, round) && !hasFallen(city, since));
      redraw();
    },
    /** @param {string} name */
    visit(name) {
      pointed = world.byName.get(name);
      if (!pointed) return;
      camera.zoom(Math.max(VISIT_SCALE / camera.scale, 1));
      const { left, top } = camera.pixelOf({ x: BigInt(pointed.x), y: BigInt(pointed.y) });
      camera.pan((camera.width - camera.scale) / 2 - left, (camera.height - camera.scale) / 2 - top);
      canvas.scrollIntoView({ block: "nearest" });
    },
  };
}
