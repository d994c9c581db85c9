// One moment of a lesson's replay: the map, what just happened, and the arithmetic. The build draws the
// still picture with this too, so it only makes elements, and never looks at the page.

import { el } from "../dom.js";
import { ACTIONS, board, show } from "./board.js";

/**
 * What docs/_tools/pictures/recorder.py noted of one step or update.
 * @typedef {object} Frame
 * @property {number[]} at The episode and its step.
 * @property {number[]} [move] State, action, reward, next state, and whether that ended the episode.
 * @property {number[][]} [wrote] Each is an entry and its new value.
 * @property {number} [entry] The one whose arithmetic is shown.
 * @property {number[]} [read]
 * @property {[number, string][]} [lines] Each is a place in `code`, and that line in numbers.
 * @property {number[][]} [trace]
 */
/**
 * @typedef {Record<"title" | "map" | "table" | "holds" | "unit" | "extra", string> &
 *   Record<"names" | "code", string[]> &
 *   {directions: boolean, first: (number | null)[], start: number | null, frames: Frame[]}} Panel
 */

const MOST_COLUMNS = 4; // with four values in each cell; a wider map shows the best value and its arrows

/**
 * For each moment, how many of its frames each panel has shown. Panels take their steps together, and one
 * that has fewer updates to make waits for the other.
 * @param {Panel[]} panels
 */
export function moments(panels) {
  const counts = [panels.map(() => 0)];
  for (;;) {
    const now = counts[counts.length - 1];
    const next = panels.map(({ frames }, i) => frames[now[i]]);
    if (!next.some(Boolean)) return counts;
    const updating = next.some((frame) => frame && !frame.move);
    counts.push(now.map((count, i) => count + Number(Boolean(next[i]) && !(updating && next[i].move))));
  }
}

/** @param {Panel} panel */
const entriesPerState = (panel) => panel.first.length / panel.names.length;
/** @param {Panel} panel */
const columns = (panel) => `${panel.map}/`.indexOf("/");
/** What each action adds to a state's number, if nothing is in the way. @param {Panel} panel */
const offsets = (panel) => [-columns(panel), 1, columns(panel), -1];

/** @param {Panel} panel @param {number} count @param {number} scale The value that gets the full shade. */
function picture(panel, count, scale) {
  const [frames, values] = [panel.frames.slice(0, count), [...panel.first]];
  for (const [entry, value] of frames.flatMap(({ wrote }) => wrote ?? [])) values[entry] = value;
  const { move, entry, wrote = [], read = [], trace = [] } = frames.at(-1) ?? {};
  /** @type {Omit<import("./board.js").Table, "shades">} */
  const table = {
    values,
    names: panel.names,
    agent: frames.findLast((frame) => frame.move)?.move?.[3] ?? panel.start,
    written: entry === undefined ? [] : [...new Set([entry, ...wrote.map(([other]) => other)])],
    read,
    traces: trace,
  };
  if (move) {
    const side = panel.directions ? move[1] : offsets(panel).lastIndexOf(move[3] - move[0]);
    table.move = { from: move[0], side };
  }
  if (entriesPerState(panel) === 4 && columns(panel) > MOST_COLUMNS) {
    const rows = panel.names.map((_, s) => values.slice(4 * s, 4 * s + 4).map((value) => value ?? -Infinity));
    const state = (/** @type {number} */ entry) => Math.floor(entry / 4);
    const best = rows.map((row) => [0, 1, 2, 3].filter((a) => row[a] === Math.max(...row)));
    table.values = rows.map((row) => Math.max(...row));
    table.arrows = best.map((actions) => (actions.length < 4 ? actions : []));
    table.written = [...new Set(table.written?.map(state))];
    table.read = [...new Set(read.map(state))];
    table.traces = trace.map(([entry, size]) => [state(entry), size]);
  }
  const shades = table.values.map((value) => Math.sign(value ?? 0) * Math.sqrt(Math.abs(value ?? 0) / scale));
  return board(panel.map, `The ${panel.holds}s in ${panel.table}, on the map.`, { ...table, shades });
}

/** Text in which {x} is a value that was read, and «x» the entry that is written. @param {string} text */
const marked = (text) =>
  text.split(/(\{.*?\}|«.*?»)/).map((part, i) => {
    return i % 2 ? el("span", { class: part[0] === "{" ? "read" : "written" }, part.slice(1, -1)) : part;
  });

/** @param {Panel} panel @param {number} count */
export function account(panel, count) {
  const [frame, noun] = [panel.frames[count - 1], panel.holds];
  /** @param {string} heading @param {(Node | string)[]} rest */
  const sentence = (heading, ...rest) => el("p", {}, el("strong", {}, heading), " ", ...rest);
  if (!frame) {
    const letters = panel.map.replaceAll("/", "");
    const drawn = panel.first.filter((_, i) => ".S".includes(letters[Math.floor(i / entriesPerState(panel))]));
    const values = new Set(drawn).size === 1 ? `Every ${noun} is ${show(drawn[0])}.` : `These are the first ${noun}s.`;
    const all = `A cell holds four ${noun}s, one for each action: up, right, down and left.`;
    const best = `A cell shows the best of its four ${noun}s, and an arrow for that action.`;
    const guide =
      entriesPerState(panel) === 1 ? `A cell holds one ${noun}.` : columns(panel) > MOST_COLUMNS ? best : all;
    const circle = guide === best ? "" : " Its name is in the circle.";
    const parts = [sentence("At the start.", values), el("p", {}, guide + circle), el("p", {}, "Press Step.")];
    return el("div", { class: "account" }, ...parts);
  }

  const { at, move, wrote = [], read = [], entry = 0, lines = [] } = frame;
  const place = (/** @type {number} */ s) =>
    ({ G: "the goal", E: "the exit", H: "a hole", C: "the cliff" })[panel.map.replaceAll("/", "")[s]] ??
    `cell ${panel.names[s]}`;
  const heading = at[0]
    ? `Episode ${at[0]}, step ${at[1]}.`
    : `${panel.unit.replace(/./, (c) => c.toUpperCase())} ${count}.`;
  let story = at[0] ? `${panel.extra}.` : "";
  if (move) {
    const [s, a, reward, next, ended] = move;
    const goes = panel.directions ? `goes ${ACTIONS[a]}` : "moves";
    const aimed = panel.directions ? s + offsets(panel)[a] : next;
    const lands = next === s ? "and ends up where it was" : `${next === aimed ? "to" : "and lands in"} ${place(next)}`;
    const fell =
      !ended &&
      next !== aimed &&
      place(aimed) === "the cliff" &&
      (a % 2 === 0 || Math.floor(aimed / columns(panel)) === Math.floor(s / columns(panel)));
    story = `The agent ${goes} from ${place(s)}${fell ? ", towards the cliff," : ""} ${lands}.`;
    story += ` Reward: ${show(reward)}.${ended ? " The episode ends." : ""}`;
  }
  const four = entriesPerState(panel) === 4;
  const which = four ? `${panel.names[Math.floor(entry / 4)]}, ${ACTIONS[entry % 4]}` : panel.names[entry];
  const name = el("span", { class: "written" }, `${panel.table}[${which}]`);
  const many = `${wrote.length} ${noun}s change. The largest change is to `;
  const update = wrote.length
    ? [wrote.length > 1 ? many : "The update is to ", name, ":"]
    : ["Nothing is updated yet."];
  const sums = lines.flatMap(([code, numbers], i) => [
    ...(code === lines[i - 1]?.[0] ? [] : [el("div", { class: "rule" }, panel.code[code])]),
    el("div", { class: "numbers" }, ...marked(numbers)),
  ]);
  if (wrote.some(([other]) => other !== entry && read.includes(other)))
    sums.unshift(el("div", { class: "rule" }, `(The ${noun}s read are given as they were then.)`));
  return el("div", { class: "account" }, sentence(heading, story), el("p", {}, ...update), ...sums);
}

/** Each panel's title, map and account. @param {Panel[]} panels @param {number[]} counts */
export function scene(panels, counts) {
  const values = panels.flatMap(({ first, frames }) => [
    ...first,
    ...frames.flatMap(({ wrote }) => wrote?.map(([, value]) => value) ?? []),
  ]);
  const scale = Math.max(...values.map((value) => Math.abs(value ?? 0))) || 1;
  return panels.map((panel, i) => {
    const title = panel.title ? [el("p", { class: "title" }, panel.title)] : [];
    const name = columns(panel) <= MOST_COLUMNS ? "panel narrow" : "panel";
    return el("div", { class: name }, ...title, picture(panel, counts[i], scale), account(panel, counts[i]));
  });
}

/** @param {Panel[]} panels */
export function key(panels) {
  const item = (/** @type {string} */ name, /** @type {string} */ words) =>
    el("span", {}, el("span", { class: `sign ${name}` }), words);
  return el(
    "p",
    { class: "legend" },
    ...(panels.some(({ start }) => start !== null) ? [item("agent", "the agent")] : []),
    item("read", "read"),
    item("written", "updated"),
    ...(panels.some(({ frames }) => frames.some(({ trace }) => trace)) ? [item("trace", "trace")] : []),
  );
}

/** @param {Panel[]} panels */
export function still(panels) {
  const counts = panels.map(({ frames }) => frames.length);
  return el("div", { class: "still" }, el("div", { class: "panels" }, ...scene(panels, counts)), key(panels));
}
