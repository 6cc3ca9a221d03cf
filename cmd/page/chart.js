/* A player's chances through a reviewed game, on a canvas of 100 by 100. */
import { byId } from "./dom.js";

/** @import { Side, Step } from "./types.js" */

/**
 * @param {Step[]} steps
 * @param {number} shown the index of one
 * @param {Side} [side] whose they are, and in whose colour they are filled in
 */
export function drawChart(steps, shown, side) {
  /** @param {number} index */
  const across = (index) => (100 * index) / Math.max(steps.length - 1, 1);
  const curve = steps.map((step, index) => `${across(index)},${100 - 100 * (step.chance ?? 0)}`);
  byId("chart").hidden = steps[0].chance === undefined;
  byId("chart").className = `for-${side}`;
  byId("curve").setAttribute("points", `0,100 ${curve.join(" ")} 100,100`);
  byId("needle").setAttribute("d", `M${across(shown)},0V100`);
}

/**
 * How far along it a click is, from 0 to 1.
 * @param {number} x
 */
export function shareOfChart(x) {
  const { left, width } = byId("chart").getBoundingClientRect();
  return (x - left) / width;
}
