// The ways to draw a chart's points.

import { el } from "../dom.js";

/** @typedef {import("./chart.js").Series["shape"]} Shape */

/** @param {number[][]} corners in pixels @param {number} bottom */
function shadedLine(corners, bottom) {
  const [[first], [last]] = [corners[0], corners[corners.length - 1]];
  const points = corners.join(" ");
  return [el("polygon", { points: `${first},${bottom} ${points} ${last},${bottom}` }), el("polyline", { points })];
}

/** @type {Shape} */
export const line = (points, { x, y, bottom }) =>
  shadedLine(
    points.map((point) => [x(point.x), y(point.y)]),
    bottom,
  );

/**
 * Each value holds until the next, and the last until the right edge.
 * @type {Shape}
 */
export function steps(points, { x, y, right, bottom }) {
  const corners = points.flatMap((point, index) => [
    [x(point.x), y(point.y)],
    [points[index + 1] ? x(points[index + 1].x) : right, y(point.y)],
  ]);
  return [shadedLine(corners, bottom), points.map((point) => el("circle", { cx: x(point.x), cy: y(point.y), r: 3 }))];
}
