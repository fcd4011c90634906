// Numbers, times and setups in words.

export const whole = (number) => BigInt(number).toLocaleString("en");
export const counted = (number, noun) => `${whole(number)} ${noun}${Number(number) === 1 ? "" : "s"}`;
export const utc = (time) => `${new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ")} UTC`;
export const publicName = (name, id) => name || `volunteer ${id.slice(0, 8)}`;
// A deal of more than two hands is its finder's, even if it runs into a published game.
export const isPublished = ({ published, deal }) => Boolean(published) && deal.split("/").length === 2;
export const setupText = ({ rules, players, deck }) => `${rules}${rules === "classic" ? "" : ` for ${players}`}, ${deck} deck`;

const LARGE_NUMBERS = ["million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"]; // Intl stops at trillion

export function short(number) {
  const rounded = Number(Number(number).toPrecision(3));
  const index = LARGE_NUMBERS.findLastIndex((_, index) => rounded >= Number(`1e${6 + 3 * index}`));
  const digits = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  return index < 0 ? digits(rounded) : `${digits(rounded / 1000 ** (index + 2))} ${LARGE_NUMBERS[index]}`;
}

export function duration(seconds) {
  const [size, name] = [[31_557_600, "years"], [86_400, "days"], [3600, "hours"]].find(([size]) => seconds >= 2 * size) ?? [60, "minutes"];
  return seconds < 120 ? "a minute or two" : `${short(Number((seconds / size).toPrecision(2)))} ${name}`;
}
