// An access review of the whole estate in the page's worker, step by step, and a load with pseudonyms.
import path from "node:path";
import { root } from "./estate.js";
import { duration, inTurn, markdownTable, median, megabytes } from "./measure.js";
import { dropEstate, timeRequests, withPage } from "./page.js";
import { SCREENFUL as span } from "./workloads.js";

/** @typedef {import("./estate.js").Estate} Estate */
/** @typedef {import("playwright-core").Page} Page */

const REVOKED = 20;
const staffing = { date_order: null, today: "2030-01-01" };
const plan = { name: "", scope: [], assign_by: "owner", staffing };
const stamped = (/** @type {number} */ id) => ({ id: String(id), by: "auditor", at: "2030-01-01T00:00:00.000Z" });

/** @param {Page} page @returns {Promise<string>} the file of a new review of all that is loaded */
export function newReview(page) {
  return page.evaluate((body) => globalThis.grantmap.ask("StartReview", body), { ...plan, stamp: stamped(0) });
}

/** @param {Estate} estate @returns {Record<string, [string, object[]]>} */
function steps({ users }) {
  let count = 0;
  const stamp = () => stamped(count++);
  const listing = (filter = {}) => ({ filter, ranking: 0, turn: 0 });
  /** @param {string} choice @param {object} filter @param {object | string} selection */
  const decide = (choice, filter, selection) => ({
    stamp: stamp(),
    step: { Decide: { choice, reason: "timed", ticket: "" } },
    items: [listing(filter), selection],
  });
  const oneByOne = Array.from({ length: REVOKED }, (_, at) => decide("revoke", { kind: "grant" }, { These: [at * 40] }));
  return {
    "Leavers, first use": ["AboutRoster", [staffing]],
    "Start a review": ["StartReview", [{ ...plan, stamp: stamp() }]],
    "Filter its items": ["ReviewItems", users.map((text) => ({ listing: listing({ text }), revision: 0, span }))],
    "Decide one item": ["TakeStep", oneByOne],
    [`The SQL and side effects of ${REVOKED} revocations`]: ["Revocations", [{ revision: 0 }]],
    "Keep every membership at once": ["TakeStep", [decide("keep", { kind: "membership" }, "All")]],
    "Sign off": ["TakeStep", [{ stamp: stamp(), step: "SignOff", items: null }]],
  };
}

/** @param {Page} page @returns {Promise<number>} */
async function turnOnPseudonyms(page) {
  await page.evaluate(() => performance.clearMarks());
  await page.getByRole("button", { name: "Present", exact: true }).click();
  await page.getByRole("switch").click();
  await page.waitForFunction(() => performance.getEntriesByName("grantmap:loaded").length > 0, undefined, { timeout: 0, polling: 200 });
  return page.evaluate(() => performance.measure("hidden", "grantmap:load", "grantmap:loaded").duration);
}

/** @param {Estate} estate @param {number} runs */
export async function reviewing(estate, runs) {
  /** @param {Page} page */
  const run = async (page) => {
    const memory = () => page.evaluate(() => globalThis.grantmap.memory());
    const rows = [[await dropEstate(page, estate), await memory()]];
    for (const [name, bodies] of Object.values(steps(estate))) rows.push([await timeRequests(page, name, bodies), await memory()]);
    return [...rows, [await turnOnPseudonyms(page), await memory()]];
  };
  const [results] = await inTurn(runs, [() => withPage(path.join(root, "dist"), run)]);
  const rows = ["Load", ...Object.keys(steps(estate)), "Load again with pseudonyms"].map((label, row) => {
    const [time, memory] = [0, 1].map((column) => median(results.map((rows) => rows[row][column])));
    return [label, duration(time), megabytes(memory)];
  });
  return markdownTable(["A review in the page, with views", "Time", "Memory after"], rows);
}
