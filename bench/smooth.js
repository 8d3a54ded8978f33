// Whether the page keeps up while someone scrolls, types and pans.
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "./estate.js";
import { duration, inTurn, markdownTable, median } from "./measure.js";
import { dropEstate, withPage } from "./page.js";
import { record } from "./targets.js";

/** @typedef {import("./estate.js").Estate} Estate */
/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{longTasks: number[], fps: number, changes: number}} Watched */

const STEPS = 90;
const KEY_MS = 80;
/** Sooner than this, the browser would send the wheel to what it last scrolled. */
const WHEEL_LATCH_MS = 700;
const [X, Y] = [760, 450];

/** @param {Page} page */
async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"], progress'), undefined, { timeout: 0 });
}

/** @param {number} x @param {number} y @returns {(page: Page) => Promise<void>} */
const wheel = (x, y) => async (page) => {
  for (let step = 0; step < STEPS; step++) await page.mouse.wheel(x, y);
};

/** @param {Page} page @param {Estate} estate */
async function search(page, { users, words }) {
  for (const text of [users[0].split("@")[0], words[0], words[2]]) {
    await page.getByRole("combobox", { name: "Search" }).fill("");
    await page.keyboard.type(text, { delay: KEY_MS });
    await page.getByRole("option").first().waitFor();
  }
  await page.keyboard.press("Escape");
}

/** @param {Page} page */
async function panAndZoom(page) {
  await page.mouse.down();
  await page.mouse.move(X - 400, Y - 200, { steps: STEPS / 2 });
  await page.mouse.move(X, Y, { steps: STEPS / 2 });
  await page.mouse.up();
  for (let step = 0; step < STEPS / 2; step++) await page.mouse.wheel(0, step < STEPS / 4 ? 40 : -40);
}

/**
 * The address of each, given the busiest user, and what is done there.
 * @type {Record<string, [(user: string) => string, (page: Page, estate: Estate) => Promise<void>]>}
 */
const GESTURES = {
  "Scrolling down the matrix": [() => "matrix", wheel(0, 120)],
  "Jumping down the matrix, as its scrollbar does": [() => "matrix", wheel(0, 3000)],
  "Scrolling along the matrix's catalogs": [() => "matrix", wheel(120, 0)],
  "Scrolling along the matrix's tables": [() => "matrix?tree=2", wheel(120, 0)],
  "Scrolling the principals": [() => "principals", wheel(0, 120)],
  "Jumping down the principals": [() => "principals", wheel(0, 3000)],
  "Scrolling the objects": [() => "data", wheel(0, 120)],
  "Scrolling the columns": [() => "columns", wheel(0, 120)],
  "Typing in the search box": [() => "principals", search],
  "Panning and zooming the busiest user's graph": [(user) => `graph?principal=${encodeURIComponent(user)}`, panAndZoom],
};

/** Runs in the page, and gives a function that ends the watch. @returns {() => Watched} */
function watch() {
  /** @type {number[]} */
  const longTasks = [];
  let [frames, changes, isOver] = [0, 0, false];
  const tasks = new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration)));
  tasks.observe({ type: "longtask" });
  const mutations = new MutationObserver(() => changes++);
  mutations.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["viewBox"] });
  const count = () => isOver || (frames++, requestAnimationFrame(count));
  requestAnimationFrame(count);
  const start = performance.now();
  return () => {
    isOver = true;
    longTasks.push(...tasks.takeRecords().map((task) => task.duration));
    tasks.disconnect();
    mutations.disconnect();
    return { longTasks, changes, fps: Math.round((frames * 1000) / (performance.now() - start)) };
  };
}

/** @param {Page} page @param {Estate} estate */
async function gestures(page, estate) {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await dropEstate(page, estate);
  const [[{ name }]] = await page.evaluate(() => globalThis.grantmap.ask("Hubs", {}));
  const results = [];
  for (const [label, [address, act]] of Object.entries(GESTURES)) {
    await page.evaluate((hash) => (location.hash = hash), `#/${address(name)}`);
    await setTimeout(WHEEL_LATCH_MS);
    await settled(page);
    await page.mouse.move(0, 0);
    await page.mouse.move(X, Y);
    const end = await page.evaluateHandle(watch);
    await act(page, estate);
    await settled(page);
    const watched = await end.evaluate((end) => end());
    if (watched.changes === 0) throw new Error(`${label} changed nothing on the screen`);
    results.push(watched);
  }
  return results;
}

/** Long tasks are those of all the runs together. @param {Estate} estate @param {number} runs */
export async function smoothness(estate, runs) {
  const [results] = await inTurn(runs, [() => withPage(path.join(root, "dist"), (page) => gestures(page, estate))]);
  const all = Object.keys(GESTURES).map((label, at) => ({
    label,
    tasks: results.flatMap((run) => run[at].longTasks),
    fps: median(results.map((run) => run[at].fps)),
    changes: median(results.map((run) => run[at].changes)),
  }));
  record("smooth", estate, all.flatMap(({ tasks }) => tasks).length, Math.min(...all.map(({ fps }) => fps)));
  const rows = all.map(({ label, tasks, fps, changes }) => [
    label,
    tasks.length ? `${tasks.length}, up to ${duration(Math.max(...tasks))}` : "0",
    `${fps}`,
    `${changes}`,
  ]);
  return markdownTable(["At 1920 by 1080, with views", "Tasks over 50 ms", "Frames a second", "Redraws"], rows);
}
