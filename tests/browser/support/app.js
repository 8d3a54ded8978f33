// One browser and one site for each test file, and a fresh profile for each test.
import assert from "node:assert/strict";
import { mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";

import { dist, drop, launch, root, serve } from "./site.js";

export const samples = path.join(root, "tests/samples");
export const estate = path.join(samples, "estate");

let browser, site, scratch;
before(async () => {
  // Every test runs under a sub-path, where an absolute address would find nothing.
  [browser, site, scratch] = await Promise.all([launch(), serve(dist, "/tools/grantmap/"), mkdtemp(path.join(tmpdir(), "grantmap-"))]);
});
after(async () => {
  site.close();
  await Promise.all([browser.close(), rm(scratch, { recursive: true })]);
});

/**
 * A test that starts on the empty page: the site's, or the one whose address `at` gives.
 * It also fails on any error in the page, or any request beyond the site.
 */
export function task(name, run, { browserArgs, at = () => site.url, ...options } = {}) {
  test(name, async () => {
    const own = browserArgs && (await launch(browserArgs));
    const context = await (own ?? browser).newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block", ...options });
    context.setDefaultTimeout(20_000);
    const [faults, url] = [[], await at()];
    const inside = url.startsWith("file:") ? [url, "blob:"] : [new URL(url).origin, `blob:${new URL(url).origin}`];
    context.on("request", (request) => {
      if (!inside.some((start) => request.url().startsWith(start))) faults.push(`request to ${request.url()}`);
    });
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(error.error().message));
    try {
      const page = await context.newPage();
      await page.goto(url);
      await page.getByRole("heading", { name: "Drop files or folders here" }).waitFor();
      await run(page);
    } finally {
      await (own ?? context).close();
      assert.deepEqual(faults, []);
    }
  });
}

/** Waits until no view is waiting for the worker. */
export async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"], progress'));
}

/** Does something that loads files, and waits until they are on screen. */
export async function loading(page, action) {
  await page.evaluate(() => performance.clearMarks());
  await action();
  await page.waitForFunction(() => performance.getEntriesByName("grantmap:loaded").length > 0);
  await settled(page);
}

export const load = (page, files) => loading(page, () => drop(page, files));
export const openDemo = (page) => loading(page, () => page.getByRole("button", { name: "Open the demo" }).click());

export async function visit(page, slug, params = {}) {
  await page.evaluate((hash) => (location.hash = hash), `#/${slug}?${new URLSearchParams(params)}`);
  await settled(page);
}

export async function filesIn(folder) {
  return (await readdir(folder)).map((name) => path.join(folder, name));
}

/** Writes `{name: text}` to disk, and gives the paths. */
export async function written(files) {
  const folder = await mkdtemp(path.join(scratch, "files-"));
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(path.join(folder, name), text)));
  return filesIn(folder);
}

/** Clicks a button, and gives the path of the file that it downloads. */
export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: button }).click()]);
  const file = path.join(await mkdtemp(path.join(scratch, "download-")), download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** The rows of a CSV file with no line break inside a cell, as objects. */
export async function csvRows(file) {
  const lines = (await readFile(file, "utf8")).replace(/^\uFEFF/, "").trimEnd().split(/\r?\n/);
  const cells = (line) => [...`,${line}`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)].map((cell) => cell[1]?.replaceAll('""', '"') ?? cell[2]);
  const [header, ...rows] = lines.map(cells);
  return rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]])));
}

/** The matrix's cells on screen, as `{principal: {object: words}}`. */
export function matrix(page) {
  return page.getByRole("grid").evaluate((grid) => {
    const [head, ...rows] = [...grid.querySelectorAll("[role=row]")].map((row) => [...row.children]);
    const cells = (row) => Object.fromEntries(row.map((cell, at) => [head[at].ariaLabel, cell.ariaLabel]).slice(1));
    return Object.fromEntries(rows.map((row) => [row[0].querySelector("a").textContent, cells(row)]));
  });
}

export async function cell(page, principal, object) {
  const column = await page.getByRole("columnheader", { name: object, exact: true }).getAttribute("aria-colindex");
  const row = page.getByRole("row").filter({ has: page.getByRole("link", { name: principal, exact: true }) });
  return row.locator(`[aria-colindex="${column}"]`);
}

/** The text of each cell of the list on screen. */
export async function listed(page) {
  await settled(page);
  const rows = page.locator("[role=table] [role=row]:has([role=cell])");
  return rows.evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
}

export const panel = (page) => page.getByRole("complementary", { name: "Explanation" });
