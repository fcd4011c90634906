// A chart's axes: their ranges, and round values to label.

import { short } from "../format.js";
import { DAY, dateText, HOUR, MINUTE } from "../parts/times.js";

/**
 * @typedef {{ value: number, label: string }} Tick
 * @typedef {{ low: number, high: number, ticks: Tick[] }} Axis
 * @typedef {(most: number) => Axis} AxisOfSize it takes how many steps there is room for
 */

const TIME_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 7, 14].map((days) => days * DAY),
];
const MONTH = 30.44 * DAY;

/** @param {number} low @param {number} high @param {number} step */
function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * Whole numbers, from a round one at or below `least` to a round one at or above `greatest`.
 * @param {number} least @param {number} greatest @param {(value: number) => string} label
 * @returns {AxisOfSize}
 */
export const numberAxis =
  (least, greatest, label = short) =>
  (most) => {
    const rough = Math.max(1, (greatest - least) / most);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((digit) => digit * power >= rough) ?? 10);
    const first = Math.floor(least / step);
    const steps = Math.max(1, Math.ceil(greatest / step) - first);
    const values = Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
    return { low: values[0], high: values[steps], ticks: values.map((value) => ({ value, label: label(value) })) };
  };

/** @param {number} low @param {number} high @param {number} most @returns {Tick[]} */
function monthTicks(low, high, most) {
  const rough = (high - low) / MONTH / most;
  const step = [1, 2, 3, 6].find((months) => months >= rough) ?? 12 * Math.ceil(rough / 12);
  return multiples(low / MONTH - 1, high / MONTH + 1, step)
    .map((months) => Date.UTC(1970, months) / 1000)
    .filter((value) => low <= value && value <= high)
    .map((value) => ({ value, label: dateText(value, { month: "short", year: "numeric" }) }));
}

/**
 * Unix seconds, labelled in UTC.
 * @param {number} low @param {number} high @param {number} leastStep in seconds
 * @returns {AxisOfSize}
 */
export const timeAxis =
  (low, high, leastStep = MINUTE) =>
  (most) => {
    const step = TIME_STEPS.find((seconds) => seconds >= Math.max(leastStep, (high - low) / most));
    if (!step) return { low, high, ticks: monthTicks(low, high, most) };
    /** @param {number} value */
    const label = (value) => dateText(value, value % DAY ? { timeStyle: "short" } : { day: "numeric", month: "short" });
    return { low, high, ticks: multiples(low, high, step).map((value) => ({ value, label: label(value) })) };
  };

/**
 * As `numberAxis`, but from exactly `low` to exactly `high`.
 * @param {number} low @param {number} high @param {(value: number) => string} label
 * @returns {AxisOfSize}
 */
export const exactAxis = (low, high, label) => (most) => {
  const { ticks } = numberAxis(low, high, label)(most);
  return { low, high, ticks: ticks.filter(({ value }) => low <= value && value <= high) };
};
