// Timing, and tables of results.
import { setImmediate } from "node:timers/promises";

/** @param {() => unknown} work @returns {Promise<number>} milliseconds */
export async function timed(work) {
  // Lets earlier work finish cleaning up.
  await setImmediate();
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * Runs the contenders in turn, round after round, so that a noisy moment hits them alike.
 * @template T
 * @param {number} runs
 * @param {(() => Promise<T>)[]} contenders
 * @returns {Promise<T[][]>} each contender's results
 */
export async function inTurn(runs, contenders) {
  const results = contenders.map(() => /** @type {T[]} */ ([]));
  for (let run = 0; run < runs; run++) {
    for (const [at, contender] of contenders.entries()) results[at].push(await contender());
  }
  return results;
}

/** @param {number} runs @param {(() => unknown)[]} works @returns {Promise<number[]>} each one's median time */
export async function medianTimes(runs, works) {
  const contenders = works.map((work) => () => timed(work));
  return (await inTurn(runs, contenders)).map(median);
}

/** @param {number} value */
const rounded = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`);

/** @param {number} bytes */
export const megabytes = (bytes) => `${rounded(bytes / 1e6)} MB`;

/** @param {number} ours @param {number} theirs */
export const advantage = (ours, theirs) => `${(theirs / ours).toFixed(1)}x`;

/** @param {string[]} header @param {string[][]} rows */
export function markdownTable(header, rows) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A faster wrong answer counts for nothing. @param {string} what @param {unknown[]} ours @param {unknown[]} theirs */
export function requireSame(what, ours, theirs) {
  if (ours.toSorted().join("\n") !== theirs.toSorted().join("\n")) {
    throw new Error(`${what} differ: ${ours.length} against ${theirs.length}`);
  }
}
