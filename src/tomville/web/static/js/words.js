// Times and counts, in words.

/** @type {[number, string][]} */
const UNITS = [
  [86_400, "d"],
  [3600, "h"],
  [60, "m"],
];
const TIME = new Intl.DateTimeFormat([], { timeStyle: "short", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat([], { day: "numeric", month: "short" });

// How often a list that shows ages is drawn again.
export const AGES_MILLISECONDS = 20_000;

/** @param {string} stamp */
export function age(stamp) {
  const seconds = (Date.now() - Date.parse(stamp)) / 1000;
  const unit = UNITS.find(([length]) => seconds >= length);
  return unit ? `${Math.floor(seconds / unit[0])}${unit[1]}` : "<1m";
}

/**
 * With its day, unless that is today.
 * @param {string} stamp
 */
export function when(stamp) {
  const moment = new Date(stamp);
  if (Number.isNaN(moment.getTime())) return stamp;
  const isToday = moment.toDateString() === new Date().toDateString();
  return isToday ? TIME.format(moment) : `${DAY.format(moment)} ${TIME.format(moment)}`;
}

/** @param {string} stamp */
export function timeLeft(stamp) {
  const seconds = Math.max(0, Math.floor((Date.parse(stamp) - Date.now()) / 1000));
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")} left`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {(string | false | 0 | null | undefined)[]} facts */
export function dotted(facts) {
  return facts.filter(Boolean).join(" · ");
}
