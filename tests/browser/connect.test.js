import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { downloaded, loading, task, visit } from "./support/app.js";
import { grantmap, launch, serveWithProxy } from "./support/site.js";

/** Everyone's direct access to Unity Catalog and Hive tables, without the reasons. */
function answers(...source) {
  const args = ["access", ...source, "--route", "direct,view", "--action", "read,write", "--format", "json"];
  const rows = JSON.parse(execFileSync(grantmap, args, { maxBuffer: 2 ** 29, stdio: "pipe" }));
  // The stand-in has one user more than the demo: the caller.
  const onTables = rows.filter((row) => row.object.split(".").length === 3 && row.principal !== "collector@example.com");
  return onTables.map((row) => [row.principal, row.object, row.action, row.route, row.verdict].join()).sort();
}

task("on a static host, the page says how to start the proxy and offers the notebook", async (page) => {
  await page.getByRole("link", { name: "Connect to a workspace" }).click();
  await page.getByText("grantmap serve --profile prod").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download the notebook" }).click()]);
  assert.match(await readFile(await download.path(), "utf8"), /^# Databricks notebook source/);
});

test("a crawl through the proxy can be cancelled and resumed, and gives the demo's answers", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(await serveWithProxy(context));
  await page.getByText("Metastore admin").waitFor();
  assert.doesNotMatch(page.url(), /key/);
  await page.reload();

  await page.getByRole("button", { name: "Collect" }).click();
  await page.getByText(/^[1-9]\d* of \d+ found so far/).waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await loading(page, () => page.getByRole("button", { name: "Resume" }).click());

  await visit(page, "import");
  await page.getByText("made-up-demo: system.information_schema.table_privileges").waitFor();
  const [collected, expected] = [answers("--from", await downloaded(page, "Save snapshot")), answers("--demo")];
  assert.ok(expected.length > 1000);
  assert.deepEqual(collected, expected);
});
