// A chart of one series. It is drawn at its size on the screen, so its text is as large on a phone as on a desktop.
// No label lies inside the plot, where a line could cross it.

import { el, nodes } from "../dom.js";

/**
 * @typedef {import("../dom.js").Child} Child
 * @typedef {{ x: number, y: number, words: () => Child }} Point
 * @typedef {{ value: number, label: string, note: string }} Level a dashed line, labelled on the right
 * @typedef {{ left: number, right: number, bottom: number, x: (value: number) => number, y: (value: number) => number }} Plot
 * @typedef {object} Series
 * @property {string} title
 * @property {string} note how to read it
 * @property {import("./axes.js").AxisOfSize} across
 * @property {import("./axes.js").AxisOfSize} up
 * @property {Point[]} points from left to right
 * @property {(points: Point[], plot: Plot) => Child} shape
 * @property {Level[]} [levels] the most important first, as those that would crowd another are left out
 */

// In pixels. The height and the size of the text are in charts.css.
const [TOP, BOTTOM, GAP, CHARACTER, LINE] = [10, 28, 8, 6.8, 15];
const [STEP_ACROSS, STEP_UP, ROOM_FOR_NOTES] = [76, 36, 460];

/** @param {string[]} texts */
const widest = (texts) => CHARACTER * Math.max(0, ...texts.map((text) => text.length));

/** @param {import("./axes.js").Axis} axis @param {number} from @param {number} to */
const scale =
  ({ low, high }, from, to) =>
  (/** @type {number} */ value) =>
    from + ((value - low) / (high - low)) * (to - from);

/** @param {Plot} plot @param {number} value @param {string} [kind] */
const rule = ({ left, right, y }, value, kind) =>
  el("line", { x1: left, x2: right, y1: y(value), y2: y(value), class: kind });

/** @param {Level[]} levels @param {Plot} plot @param {boolean} hasNotes */
function drawLevels(levels, plot, hasNotes) {
  /** @type {Level[]} */
  const apart = [];
  for (const level of levels) {
    if (apart.every(({ value }) => Math.abs(plot.y(value) - plot.y(level.value)) >= LINE)) apart.push(level);
  }
  return apart.map(({ value, label, note }) => [
    rule(plot, value, "level"),
    el("text", { x: plot.right + GAP, y: plot.y(value) }, el("tspan", {}, label), hasNotes && ` ${note}`),
  ]);
}

/** @param {Series} series @param {number} width @param {number} height */
function draw({ across, up, points, shape, levels = [] }, width, height) {
  const hasNotes = width >= ROOM_FOR_NOTES;
  const bottom = height - BOTTOM;
  const rising = up(Math.floor((bottom - TOP) / STEP_UP));
  const left = widest(rising.ticks.map(({ label }) => label)) + GAP;
  const right = width - GAP - widest(levels.map(({ label, note }) => (hasNotes ? `${label} ${note}` : label)));
  const running = across(Math.max(3, Math.floor((right - left) / STEP_ACROSS)));
  const plot = { left, right, bottom, x: scale(running, left, right), y: scale(rising, bottom, TOP) };
  const content = [
    rising.ticks.map(({ value, label }) => [
      rule(plot, value),
      el("text", { x: left - GAP, y: plot.y(value), "text-anchor": "end" }, label),
    ]),
    running.ticks.map(({ value, label }) => [
      el("line", { x1: plot.x(value), x2: plot.x(value), y1: bottom, y2: bottom + GAP / 2, class: "tick" }),
      el(
        "text",
        { x: Math.min(plot.x(value), width - widest([label]) / 2), y: bottom + LINE + 2, "text-anchor": "middle" },
        label,
      ),
    ]),
    drawLevels(levels, plot, hasNotes),
    shape(points, plot),
  ];
  return { plot, content };
}

/**
 * One point at a time is put in words below: the last, until the pointer or an arrow key picks another.
 * @param {Series} series
 */
export function chart(series) {
  const { title, note, points } = series;
  const readout = el("p", { class: "readout", "aria-live": "polite" });
  const marker = el("circle", { class: "marker", r: 5 });
  const svg = el("svg", {
    role: "img",
    "aria-label": title,
    tabindex: 0,
    pointermove: point,
    pointerdown: point,
    keydown: step,
  });
  let picked = -1;
  /** @type {Plot | undefined} */
  let plot;

  /** @param {number} index */
  function pick(index) {
    if (!points[index]) return;
    if (index !== picked) readout.replaceChildren(...nodes(points[index].words()));
    picked = index;
    marker.setAttribute("cx", String(plot?.x(points[index].x) ?? 0));
    marker.setAttribute("cy", String(plot?.y(points[index].y) ?? 0));
  }
  /** @param {PointerEvent} event */
  function point({ clientX, clientY }) {
    if (!plot) return;
    const [box, { x, y }] = [svg.getBoundingClientRect(), plot];
    // Height counts for little: it only tells apart the points that lie above one another.
    const distances = points.map(
      (each) => Math.abs(box.x + x(each.x) - clientX) + Math.abs(box.y + y(each.y) - clientY) / 20,
    );
    pick(distances.indexOf(Math.min(...distances)));
  }
  /** @param {KeyboardEvent} event */
  function step(event) {
    const index = { ArrowLeft: picked - 1, ArrowRight: picked + 1, Home: 0, End: points.length - 1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    pick(index);
  }

  const frame = el("div", { class: "frame" }, svg);
  new ResizeObserver(() => {
    if (!frame.clientWidth) return; // the reader is on another page
    const drawn = draw(series, frame.clientWidth, frame.clientHeight);
    plot = drawn.plot;
    svg.replaceChildren(...nodes(drawn.content, marker));
    pick(picked);
  }).observe(frame);
  pick(points.length - 1);
  return el(
    "figure",
    { class: "card-box chart" },
    el("figcaption", {}, title, el("span", { class: "soft line" }, note)),
    frame,
    readout,
  );
}
