// Charts with a bar for each day.

import { counted, short } from "../format.js";
import { DAY, dateText, figuresTime, HOUR } from "../parts/times.js";
import { numberAxis, timeAxis } from "./axes.js";
import { chart } from "./chart.js";
import { bars } from "./shapes.js";

/** @import { Day, Project } from "../api.js" */

const [FEWEST_DAYS, MOST_DAYS] = [14, 366];

/**
 * The days run up to the present, so an idle spell shows as a gap. With no history there is no chart.
 * @template {Day} Row
 * @param {Project} project @param {Row[]} history
 * @param {{ title: string, note: string, value: (row: Row, seconds: number) => number, words: (value: number) => string }} series
 *   `seconds` is how much of the row's day has passed: at least an hour, as one unit just after midnight is no speed
 */
function dailyChart(project, history, { title, note, value, words }) {
  if (!history.length) return null;
  const rows = new Map(history.map((row) => [Date.parse(row.day) / 1000, row]));
  const now = Math.max(figuresTime(project), ...rows.keys());
  const today = now - (now % DAY);
  const first = Math.min(...rows.keys());
  const days = Math.min(Math.max((today - first) / DAY + 1, FEWEST_DAYS), MOST_DAYS);
  const points = Array.from({ length: days }, (_, index) => {
    const day = today - (days - 1 - index) * DAY;
    const row = rows.get(day);
    const y = row ? value(row, Math.min(DAY, Math.max(HOUR, now - day))) : 0;
    return { x: day, y, words: () => `${dateText(day)}${day === today ? ", so far" : ""}: ${words(y)}` };
  }).filter(({ x }) => x >= first);
  return chart({
    title,
    note,
    across: timeAxis(today - (days - 0.5) * DAY, today + DAY / 2, DAY),
    up: numberAxis(0, Math.max(...points.map(({ y }) => y))),
    points,
    shape: bars(DAY),
  });
}

/** @param {Project} project @param {Day[]} history a volunteer's or a team's */
export const creditChart = (project, history) =>
  dailyChart(project, history, {
    title: "Credit by day",
    note: "Days are in UTC.",
    value: ({ credit }) => Number(credit),
    words: (credit) => `${short(credit)} credit`,
  });

/** @param {Project} project */
export const fleetCharts = (project) => [
  dailyChart(
    project,
    project.history.filter(({ volunteers }) => volunteers !== null),
    {
      title: "Volunteers at work",
      note: "Those who earned credit, by day.",
      value: ({ volunteers }) => volunteers ?? 0,
      words: (volunteers) => counted(volunteers, "volunteer"),
    },
  ),
  dailyChart(project, project.history, {
    title: "Speed",
    note: "Credit a second, averaged over each day.",
    value: ({ credit }, seconds) => Number(credit) / seconds,
    words: (speed) => `${short(speed)} a second`,
  }),
];
