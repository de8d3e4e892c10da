// Figures, times and names as people read them. Sizes are in the command line's units.

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const SPANS = [
  ["year", 365.25 * 86_400],
  ["month", 30.44 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export function size(bytes) {
  let scaled = bytes;
  let unit = 0;
  for (; Math.abs(scaled) >= 1023.95; unit++) {
    scaled /= 1024;
  }
  return `${scaled.toFixed(unit === 0 ? 0 : 1)} ${UNITS[unit]}`;
}

export function number(value) {
  return value.toLocaleString("en");
}

export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function percent(part, whole) {
  return `${whole > 0 ? Math.floor((100 * part) / whole) : 0}%`;
}

/** In the largest unit of which there are about two. */
export function duration(seconds) {
  const [unit, length] = SPANS.find(([, each]) => seconds >= 1.75 * each || seconds === each) ?? ["second", 1];
  return count(Math.round(seconds / length), unit);
}

export function secondsSince(time) {
  return (Date.now() - Date.parse(time)) / 1000;
}

export function ago(time) {
  return secondsSince(time) < 105 ? "just now" : `${duration(secondsSince(time))} ago`;
}

export function day(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function moment(time, timeStyle = "short") {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

/** A text that starts with a path or an address stays as it is. */
export function capital(text) {
  return /^[a-z']+(?:[ ,]|$)/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** The server's messages are clauses. */
export function sentence(text) {
  return `${capital(visible(text))}.`;
}

/** Spells out the control characters and direction marks with which one name could pass for another. */
export function visible(text) {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\u200b\ufeff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
