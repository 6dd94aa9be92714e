// The map on its canvas: it shows one round of an invasion or the odds of trials, and names the city under the pointer.

import { Camera } from "../lib/camera.js";
import { fill, h } from "../lib/dom.js";
import { clamp, percent } from "../lib/format.js";
import { perFrame } from "../lib/pacing.js";
import { clearedContext, surface } from "../lib/surface.js";
import { palette } from "../lib/theme.js";
import { describeFight, describeRound } from "./log.js";
import { COLOURS, MOVEMENT_SHARE, Painter } from "./paint.js";
import { isDestroyed, World } from "./world.js";

/** @import { Point } from "../lib/surface.js" */
/** @import { AlienMove } from "./paint.js" */
/** @import { City } from "./world.js" */

/**
 * @typedef {object} RoundView
 * @property {number} round -1 before the landing.
 * @property {AlienMove[]} alienMoves
 * @property {number} [since] The round shown before, if the way from there is to be animated.
 * @property {number} [milliseconds]
 */

const SCALES = { min: 0.25, max: 160 };
/** Close enough to read names. */
const VISIT_SCALE = 88;
const LABEL = "Map. Arrow keys pan, plus and minus zoom, and F fits.";

/** @param {AbortSignal} signal */
export function mapCanvas(signal) {
  let world = new World({ width: 1, height: 1, cities: [] });
  /** @type {RoundView} */
  let roundView = { round: -1, alienMoves: [] };
  let shownAt = 0;
  /** @type {City[]} */
  let falling = [];
  /** @type {City | undefined} */
  let pointed;
  /** Roads and cities are drawn on a canvas of their own, which is reused while `landRound` stays the same. */
  const land = h("canvas");
  /** @type {number | undefined} */
  let landRound;
  const tooltip = h("div", { class: "tooltip" });

  const redraw = perFrame(() => {
    if (!camera.width || !camera.height) return;
    const progress = roundView.milliseconds ? clamp((performance.now() - shownAt) / roundView.milliseconds, 0, 1) : 1;
    const round = progress < MOVEMENT_SHARE ? (roundView.since ?? roundView.round) : roundView.round;
    if (round !== landRound) new Painter(clearedContext(land, camera), camera, colours).land(world, round);
    landRound = round;

    const painter = new Painter(clearedContext(canvas, camera), camera, colours);
    painter.context.drawImage(land, 0, 0, camera.width, camera.height);
    painter.aliens(
      roundView.alienMoves.filter(({ to }) => !isDestroyed(to, round)),
      Math.min(progress / MOVEMENT_SHARE, 1),
    );
    if (progress >= MOVEMENT_SHARE && progress < 1)
      painter.flares(falling, (progress - MOVEMENT_SHARE) / (1 - MOVEMENT_SHARE));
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
    const fight = isDestroyed(pointed, round) ? pointed.fight : undefined;
    fill(
      tooltip,
      h("strong", {}, pointed.name),
      fight && h("small", {}, `${describeRound(fight.round)}: ${describeFight(fight)}`),
      pointed.odds && h("small", {}, `Falls in ${percent(pointed.odds.chance)} of trials`),
    );
    const left = clamp(painter.x(pointed) - tooltip.offsetWidth / 2, 4, camera.width - tooltip.offsetWidth - 4);
    const above = painter.y(pointed) - tooltip.offsetHeight - 24;
    tooltip.style.translate = `${left}px ${above < 0 ? painter.y(pointed) + 24 : above}px`;
  }

  /** @param {Point | undefined} point */
  function hover(point) {
    const spot = point && camera.positionAt(point.left, point.top);
    pointed = spot && world.byPosition.get(`${spot.x},${spot.y}`);
    redraw();
  }

  const camera = new Camera(SCALES, repaint);
  const colours = palette(COLOURS, repaint, signal);
  const fit = () => camera.fit({ x: 0n, y: 0n, width: BigInt(world.width), height: BigInt(world.height) });
  const { canvas, zoomButtons } = surface(LABEL, camera, { fit, hover }, signal);

  return {
    element: h("div", { class: "viewer" }, canvas, tooltip),
    zoomButtons,
    /** For when the cities have changed. */
    repaint,
    /** @param {World} opened */
    open(opened) {
      world = opened;
      fit();
    },
    /** @param {RoundView} next */
    show(next) {
      roundView = next;
      shownAt = performance.now();
      const { round, since = round } = next;
      falling = world.cities.filter((city) => isDestroyed(city, round) && !isDestroyed(city, since));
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
