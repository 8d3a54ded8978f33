// An evidence pack of the whole estate, beside the load that it is allowed five of.
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { grantmap } from "./cli.js";
import { bytesOf, root, scratch } from "./estate.js";
import { duration, inTurn, markdownTable, median, medianTimes, megabytes } from "./measure.js";
import { dropEstate, withPage } from "./page.js";
import { newReview } from "./review.js";
import { record } from "./targets.js";

/** @typedef {import("./estate.js").Estate} Estate */
/** @typedef {import("playwright-core").Page} Page */

const MOST_LOADS = 5;

/** @param {Page} page @returns {Promise<number>} from opening the Evidence page until the zip is handed to the browser */
async function download(page) {
  await page.evaluate(() => (location.hash = "#/evidence"));
  // The page hashes the inputs as soon as it opens, which is part of the job.
  await page.evaluate(() => performance.mark("opened"));
  const button = page.getByRole("button", { name: "Download the pack" });
  await Promise.all([page.waitForEvent("download", { timeout: 0 }), button.click()]);
  await page.waitForFunction(() => performance.getEntriesByName("grantmap:packed").length > 0);
  return page.evaluate(() => performance.measure("pack", "opened", "grantmap:packed").duration);
}

/** @param {Estate} estate @param {number} runs */
export async function pack(estate, runs) {
  const folder = path.join(scratch, "pack");
  // Unlike `who-can`, this command reads the columns too, as a pack must.
  const load = ["lineage", estate.tables[0], "--from", estate.folder];
  const report = ["report", "--from", estate.folder, "-o", folder];
  const [loading, packing, checking] = await medianTimes(
    runs,
    [load, report, ["verify", folder]].map((args) => () => {
      if (grantmap(args, "pipe").includes("FAILED")) throw new Error("the pack failed its check");
    }),
  );
  const size = megabytes(bytesOf(folder));

  /** @param {Page} page */
  const run = async (page) => [await dropEstate(page, estate), await download(page)];
  const [results] = await inTurn(runs, [() => withPage(path.join(root, "dist"), run)]);
  const [dropping, downloading] = [0, 1].map((at) => median(results.map((times) => times[at])));

  const review = path.join(scratch, "review.json");
  writeFileSync(review, await withPage(path.join(root, "dist"), (page) => dropEstate(page, estate).then(() => newReview(page))));
  const variants = [["--scope", estate.tables[0].split(".")[0]], ["--pseudonyms"], ["--review", review]];
  const [scoped, hidden, reviewed] = await medianTimes(1, variants.map((options) => () => grantmap([...report, ...options], "pipe")));
  rmSync(folder, { recursive: true });

  record("packCommand", estate, packing, MOST_LOADS * loading);
  record("packPage", estate, downloading, MOST_LOADS * dropping);

  /** @param {string} label @param {number} load @param {number} time */
  const row = (label, load, time) => [label, duration(load), duration(time), (time / load).toFixed(1)];
  return markdownTable(
    [`Evidence pack, with views (${size})`, "Load", "Time", "In loads"],
    [
      row("`report`, with its own load", loading, packing),
      row("The same, of one catalog (one run)", loading, scoped),
      row("The same, with pseudonyms (one run)", loading, hidden),
      row("The same, with a review of everything (one run)", loading, reviewed),
      row("`verify`", loading, checking),
      row("In the page, once loaded", dropping, downloading),
    ],
  );
}
