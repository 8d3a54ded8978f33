// A what-if and a diff in the page, each beside the load that it is allowed a share of.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { drop } from "../tests/browser/support/site.js";
import { filesIn, root, scratch } from "./estate.js";
import { duration, inTurn, markdownTable, median, megabytes } from "./measure.js";
import { dropEstate, timeRequests, withPage } from "./page.js";
import { record } from "./targets.js";

/** @typedef {import("./estate.js").Estate} Estate */
/** @typedef {import("playwright-core").Page} Page */

/** The earlier estate lacks one grant and one membership in this many. */
const ONE_IN = 1000;

/** @param {Estate} estate */
export function earlierThan(estate) {
  const folder = path.join(scratch, "estate-earlier");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const file of filesIn(estate.folder)) {
    const copy = path.join(folder, path.basename(file));
    if (/(privileges|members)\.csv$/.test(file)) {
      const rows = readFileSync(file, "utf8").split("\n");
      writeFileSync(copy, rows.filter((_, at) => at % ONE_IN !== 7).join("\n"));
    } else {
      copyFileSync(file, copy);
    }
  }
  return folder;
}

/** One grant for each subject. @param {Estate} estate @returns {Record<string, object[]>} */
function grants({ tables, users }) {
  /** @param {string} kind @param {number} parts @param {(at: number) => string} grantee */
  const each = (kind, parts, grantee) =>
    tables.map((table, at) => ({
      sql: `GRANT SELECT ON ${kind} ${table.split(".", parts).join(".")} TO \`${grantee(at)}\``,
    }));
  return {
    "What if: a table, to a user": each("TABLE", 3, (at) => users[at]),
    "What if: a schema, to everyone": each("SCHEMA", 2, () => "account users"),
    "What if: a catalog, to a user": each("CATALOG", 1, (at) => users[at]),
    "What if: a catalog, to everyone": each("CATALOG", 1, () => "account users"),
  };
}

/** @param {Page} page @param {string} folder @returns {Promise<number>} from the drop until the counts are known */
export async function compareWith(page, folder) {
  await page.evaluate(() => (location.hash = "#/changes"));
  await page.getByRole("heading", { name: "Drop the earlier snapshot here" }).waitFor();
  await drop(page, filesIn(folder));
  const isDone = () => performance.getEntriesByName("grantmap:compared").length > 0;
  await page.waitForFunction(isDone, undefined, { timeout: 0, polling: 200 });
  const { summary } = await page.evaluate(() => globalThis.grantmap.ask("Changes", { attempt: 0 }));
  if (summary.impact.gained.rows === 0 || summary.impact.lost.rows > 0) throw new Error("the diff is not all gains");
  return page.evaluate(() => performance.measure("diff", "grantmap:drop", "grantmap:compared").duration);
}

/** @param {Estate} estate @param {number} runs */
export async function changes(estate, runs) {
  const [earlier, whatIfs] = [earlierThan(estate), grants(estate)];
  /** @param {Page} page */
  const run = async (page) => {
    const memory = () => page.evaluate(() => globalThis.grantmap.memory());
    const load = await dropEstate(page, estate);
    const rows = [[load, await memory()]];
    for (const bodies of Object.values(whatIfs)) rows.push([await timeRequests(page, "TrySql", bodies), await memory()]);
    rows.push([await compareWith(page, earlier), await memory()]);
    return rows;
  };
  const [results] = await inTurn(runs, [() => withPage(path.join(root, "dist"), run)]);
  rmSync(earlier, { recursive: true });
  const labels = ["Load", ...Object.keys(whatIfs), "Load an earlier snapshot, and compare"];
  const figures = labels.map((_, row) => [0, 1].map((column) => median(results.map((rows) => rows[row][column]))));
  const [[load], [both]] = [figures[0], figures[figures.length - 1]];
  record("diff", estate, both, 2 * load);
  const rows = figures.map(([time, memory], at) => [
    labels[at],
    duration(time),
    (time / load).toFixed(2),
    megabytes(memory),
  ]);
  return markdownTable(["In the page, with views", "Time", "In loads", "Memory after"], rows);
}
