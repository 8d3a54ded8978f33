// The same few jobs on every shape of estate, so that one which blows up stands out.
import { rmSync } from "node:fs";
import path from "node:path";
import { compareWith, earlierThan } from "./changes.js";
import { grantmap } from "./cli.js";
import { SHAPES, generate, root } from "./estate.js";
import { duration, inTurn, markdownTable, median, medianTimes } from "./measure.js";
import { dropEstate, timeRequests, withPage } from "./page.js";
import { COMMANDS, REQUESTS } from "./workloads.js";

/** @typedef {import("./estate.js").Estate} Estate */

const ASKED = ["Who can, every route", "What can, every route", "Search box", "Storage locations", "All findings", "Overview's widest access", "Matrix, widest access first"];
const RUN = ["who-can, every route", "what-can, every route", "storage", "check, every finding as CSV"];

/** @param {Estate} estate @param {number} runs */
async function times(estate, runs) {
  const earlier = earlierThan(estate);
  const commands = [
    ...RUN.map((label) => [...COMMANDS[label](estate), "--from", estate.folder]),
    ["diff", earlier, estate.folder, "--list", "causes"],
  ];
  const works = commands.map((args) => () => grantmap(args));
  /** @param {import("playwright-core").Page} page */
  const inPage = async (page) => {
    const times = [await dropEstate(page, estate)];
    for (const label of ASKED) times.push(await timeRequests(page, ...REQUESTS[label](estate)));
    return [...times, await compareWith(page, earlier)];
  };
  const ofCommands = await medianTimes(runs, works);
  const [results] = await inTurn(runs, [() => withPage(path.join(root, "dist"), inPage)]);
  rmSync(earlier, { recursive: true });
  return [...ofCommands, ...results[0].map((_, at) => median(results.map((times) => times[at])))];
}

/** Only the estate's size counts. @param {Estate} estate @param {number} runs */
export async function shapes({ size }, runs) {
  /** @type {number[][]} */
  const columns = [];
  for (const shape of SHAPES) columns.push(await times(generate({ size, shape }, true), runs));
  const commands = [...RUN, "diff"].map((label) => `Command: ${label}`);
  const labels = [...commands, "Drop to usable matrix", ...ASKED, "Load an earlier snapshot, and compare"];
  const rows = labels.map((label, at) => [label, ...columns.map((times) => duration(times[at]))]);
  return markdownTable(["By shape, with views", ...SHAPES], rows);
}
