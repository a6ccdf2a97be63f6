// Numbers and times in words. Times are in seconds since 1970, as the server gives them.

const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
];

export const count = (number) => number.toLocaleString("en");
export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
export const date = (time) => new Date(time * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

/** Joins the facts that apply. */
export const facts = (...all) => all.filter(Boolean).join(" · ");

export function size(bytes) {
  return bytes < 2 ** 30 ? `${Math.round(bytes / 2 ** 20)} MB` : `${(bytes / 2 ** 30).toFixed(1)} GB`;
}

function span(seconds) {
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? [];
  return unit && `${Math.floor(seconds / length)} ${unit}`;
}

export function ago(time) {
  const passed = span(Date.now() / 1000 - time);
  return passed ? `${passed} ago` : "just now";
}

export const timeLeft = (time) => span(time - Date.now() / 1000) ?? "under a minute";
