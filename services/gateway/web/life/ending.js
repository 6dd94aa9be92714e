// How a run has ended, in words.

import { counted, exact } from "../lib/format.js";

/** @import { LifeEnding } from "../lib/schemas.js" */

/**
 * @param {LifeEnding} ending
 * @returns {{title: string, explanation: string}}
 */
export function describeEnding(ending) {
  switch (ending.kind) {
    case "extinction":
      return { title: "Extinction", explanation: "Every cell has died." };
    case "still-life":
      return { title: "Still life", explanation: "The board no longer changes." };
    case "oscillator":
      return {
        title: `Oscillator, period ${exact(ending.period)}`,
        explanation: `The board repeats itself every ${exact(ending.period)} generations.`,
      };
    case "spaceship":
      return describeSpaceship(Number(ending.dx), Number(ending.dy), Number(ending.period));
    case "settled":
      return {
        title: `Settled at generation ${exact(ending.since)}`,
        explanation: "Only still lifes, oscillators and spaceships are left, and they can never meet again.",
      };
    case "limit":
      return {
        title: "Generation limit reached",
        explanation: "The run has used all the generations that it was given.",
      };
  }
}

/**
 * Speeds are written as shares of c, which is a cell a generation.
 * @param {number} dx
 * @param {number} dy
 * @param {number} period
 */
function describeSpaceship(dx, dy, period) {
  const across = Math.abs(dx);
  const down = Math.abs(dy);
  const cells = Math.max(across, down);
  const common = greatestCommonDivisor(cells, period);
  const share = `${cells === common ? "" : cells / common}c${period === common ? "" : `/${period / common}`}`;
  let speed = `(${cells},${Math.min(across, down)})c/${period} oblique`;
  if (across === down) speed = `${share} diagonal`;
  else if (!across || !down) speed = `${share} orthogonal`;
  const steps = [
    across && `${counted(across, "cell")} ${dx > 0 ? "right" : "left"}`,
    down && `${counted(down, "cell")} ${dy > 0 ? "down" : "up"}`,
  ];
  const explanation = `The pattern moves ${steps.filter(Boolean).join(" and ")} every ${counted(period, "generation")}.`;
  return { title: `Spaceship, ${speed}`, explanation };
}

/** @type {(one: number, other: number) => number} */
const greatestCommonDivisor = (one, other) => (other ? greatestCommonDivisor(other, one % other) : one);
