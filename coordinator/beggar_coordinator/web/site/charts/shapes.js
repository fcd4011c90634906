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

/**
 * Each bar stands for so much of the axis, around its point.
 * @param {number} span
 * @returns {Shape}
 */
export const bars =
  (span) =>
  (points, { x, y, bottom }) => {
    const room = x(span) - x(0);
    const width = room < 4 ? room : room * 0.75;
    return points.map((point) =>
      el("rect", { x: x(point.x) - width / 2, y: y(point.y), width, height: bottom - y(point.y) }),
    );
  };
