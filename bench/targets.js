// What Grantmap must reach, and the one table that says whether it does. The parts record their figures here.
import { advantage, duration, markdownTable, megabytes } from "./measure.js";

/** @typedef {(value: number) => string} Show */

/** @type {Map<string, number[]>} */
const figures = new Map();

/**
 * @param {string} measure
 * @param {{size: string, shape: string}} estate
 * @param {number[]} values Grantmap's, and then its peer's
 */
export function record(measure, { size, shape }, ...values) {
  if (shape === "typical") figures.set(`${measure} ${size}`, values);
}

/** @type {[string, string, Show, number, number][]} the measure, its label, and the ratios that it must reach and aims for */
const RACES = [
  ["load", "Drop to usable matrix, against DuckDB-WASM", duration, 2, 4],
  ["memory", "Memory after load, against DuckDB-WASM", megabytes, 2, 4],
  ["whoCan", "Who can, against DuckDB-WASM", duration, 10, 50],
  ["whatCan", "What can, against DuckDB-WASM", duration, 10, 50],
  ["search", "Column search, against DuckDB-WASM", duration, 3, 10],
  ["command", "Command's load and one answer, against DuckDB", duration, 2, 4],
  ["Snapshot", "Reopening a snapshot, against its CSV import", duration, 1, 3],
  ["Snapshot, gzipped", "Reopening a gzipped one", duration, 1, 3],
  ["diff", "Loading an earlier snapshot and comparing, against two loads", duration, 1, 2],
  ["packCommand", "Evidence pack by the command, against five loads", duration, 1, 2],
  ["packPage", "Evidence pack in the page, against five loads", duration, 1, 2],
];

/** @type {[string, string, Show][]} */
const GROWTHS = [
  ["load", "time in the page", duration],
  ["memory", "memory in the page", megabytes],
  ["command", "time of the command", duration],
  ["commandMemory", "memory of the command", megabytes],
];

const SIZES = ["tiny", "usual", "large"];

/** @param {boolean} isMet @param {boolean} isAimMet */
const verdict = (isMet, isAimMet) => (isMet ? (isAimMet ? "Aim met" : "Met") : "**Missed**");

/** @param {string} measure @param {(size: string, values: number[]) => string[]} row */
const bySize = (measure, row) =>
  SIZES.flatMap((size) => {
    const values = figures.get(`${measure} ${size}`);
    return values ? [row(size, values)] : [];
  });

function races() {
  return RACES.flatMap(([measure, label, show, must, aim]) =>
    bySize(measure, (size, [ours, theirs]) => {
      const result = `${advantage(ours, theirs)} (${show(ours)} against ${show(theirs)})`;
      return [label, size, result, `${must}x`, `${aim}x`, verdict(theirs >= ours * must, theirs >= ours * aim)];
    }),
  );
}

function growths() {
  return GROWTHS.flatMap(([measure, label, show]) => {
    const [usual, large] = ["usual", "large"].map((size) => figures.get(`${measure} ${size}`)?.[0]);
    if (!usual || !large) return [];
    const result = `${advantage(usual, large)} (${show(usual)} to ${show(large)})`;
    const met = verdict(large <= usual * 12, large <= usual * 10);
    return [[`Ten times the estate: ${label}`, "usual to large", result, "at most 12x", "10x", met]];
  });
}

function smoothness() {
  return bySize("smooth", (size, [longTasks, fps]) => {
    const result = `${longTasks || "No"} ${longTasks > 1 ? "tasks" : "task"} over 50 ms; at least ${fps} frames a second`;
    const met = verdict(longTasks === 0, fps >= 59);
    return ["Scrolling, typing and panning", size, result, "no such task", "60 frames", met];
  });
}

function downloads() {
  return bySize("download", (size, [firstPage, firstMatrix]) => {
    const result = `${megabytes(firstPage)}; the engine follows at once, making ${megabytes(firstMatrix)}`;
    return ["First page, gzipped", size, result, "1.5 MB", "0.8 MB", verdict(firstPage <= 1.5e6, firstPage <= 0.8e6)];
  });
}

/** Empty if no part that has a target was run. */
export function targetsTable() {
  const rows = [...races(), ...growths(), ...smoothness(), ...downloads()];
  return rows.length ? markdownTable(["Measure", "Estate", "Result", "Must reach", "Aim for", "Verdict"], rows) : "";
}
