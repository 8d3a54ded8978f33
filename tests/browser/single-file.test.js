import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { csvRows, downloaded, estate, load, matrix, openDemo, samples, task, visit, written } from "./support/app.js";
import { dist, grantmap } from "./support/site.js";

async function fromDisk() {
  const [file] = await written({ "grantmap.html": "" });
  execFileSync(grantmap, ["bundle", "-o", file]);
  return pathToFileURL(file).href;
}

const options = { at: fromDisk, offline: true };

task("the single file loads what is dropped on it, exports, and stores nothing", async (page) => {
  await load(page, [estate]);
  const cells = await matrix(page);
  await visit(page, "import");
  assert.match(await page.getByRole("main").innerText(), /estate\/users\.csv/);
  await visit(page, "matrix");
  const rows = await csvRows(await downloaded(page, "Export CSV"));
  assert.ok(rows.some((row) => row.verdict === "allowed" && row.principal in cells));

  await load(page, [path.join(samples, "formats/acls.parquet"), path.join(samples, "formats/estate.xlsx")]);
  await visit(page, "import");
  assert.match(await page.getByRole("main").innerText(), /acls\.parquet[^]*estate\.xlsx/);
  assert.deepEqual(await page.evaluate(async () => [localStorage.length, await indexedDB.databases()]), [0, []]);
}, options);

task("the single file draws the demo's graph, and saves it as a picture", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { object: "shop.silver.customers" });
  assert.equal((await readFile(await downloaded(page, "PNG"))).toString("latin1", 1, 4), "PNG");
}, options);

task("the single file holds the site's files, so that it can make another", async (page) => {
  const folder = path.join(dist, (await readdir(dist)).find((name) => name.startsWith("app-")));
  for (const name of ["page.js", "worker.js", "page-wasm.bin"]) {
    const size = await page.evaluate(async (name) => (await globalThis.grantmapSite.file(name)).size, name);
    assert.equal(size, (await readFile(path.join(folder, name))).length, name);
  }
  await page.getByRole("link", { name: "Connect to a workspace" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download the notebook" }).click()]);
  assert.equal(download.suggestedFilename(), "grantmap_export.py");
  assert.match(await readFile(await download.path(), "utf8"), /^# Databricks notebook source/);
}, options);
