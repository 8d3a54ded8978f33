import assert from "node:assert/strict";

import { cell, matrix, openDemo, panel, settled, task, visit } from "./support/app.js";

const header = (page, name) => page.getByRole("columnheader", { name, exact: true });

task("a schema opens to the tables that its roll-up counts, and Back closes it", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { q: "ana@example.com", data: "old_shop", tree: "1" });
  const schema = "hive_metastore.old_shop";
  await header(page, schema).click();
  await settled(page);
  const row = (await matrix(page))["ana@example.com"];
  const tables = Object.entries(row).filter(([object]) => object.startsWith(`${schema}.`));
  const count = (verdict) => tables.filter(([, words]) => words.split(",")[0] === verdict).length;
  assert.ok(row[schema].startsWith(`${count("allowed")} of ${tables.length} allowed, ${count("blocked")} of ${tables.length} blocked`));

  await page.goBack();
  await settled(page);
  assert.equal(await header(page, schema).getAttribute("aria-expanded"), "false");
  await (await cell(page, "ana@example.com", schema)).click();
  await panel(page).getByRole("link", { name: "customers", exact: true }).first().click();
  await panel(page).getByRole("heading", { name: /old_shop\.\s*customers but is blocked/ }).waitFor();
}, { viewport: { width: 1920, height: 1080 } });

task("empty rows hide, and the widest access sorts first", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { data: "people.", tree: "0", route: "direct" });
  const before = Number(await page.getByRole("grid").getAttribute("aria-rowcount"));
  await page.getByLabel("Hide empty rows").check();
  await page.getByLabel("Sort").selectOption("Widest access first");
  await settled(page);
  const words = Object.values(await matrix(page)).map((row) => row.people);
  const reach = words.map((text) => Number(text.match(/^(\d+) of \d+ allowed/)?.[1] ?? 0));
  assert.ok(Number(await page.getByRole("grid").getAttribute("aria-rowcount")) < before);
  assert.ok(!words.includes("no access"));
  assert.equal(reach[0], Math.max(...reach));
});

task("the keyboard reaches the last cell, and the panel follows it", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { tree: "2" });
  const grid = page.getByRole("grid");
  await grid.press("Control+End");
  await settled(page);
  const [rows, columns] = await Promise.all(["aria-rowcount", "aria-colcount"].map((name) => grid.getAttribute(name)));
  assert.equal(await grid.getAttribute("aria-activedescendant"), `cell-${rows - 1}-${columns - 1}`);
  assert.ok((await page.getByRole("gridcell").count()) < 500, "only a screenful is drawn");

  const [above, last] = Object.keys(await matrix(page)).slice(-2);
  await page.keyboard.press("Enter");
  await panel(page).getByRole("heading", { name: last }).first().waitFor();
  await page.keyboard.press("ArrowUp");
  await panel(page).getByRole("heading", { name: above }).first().waitFor();
  await page.keyboard.press("Escape");
  await panel(page).waitFor({ state: "detached" });
});

task("headers stay while scrolling, and closing a band returns to its column", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { tree: "2" });
  await page.getByRole("gridcell").first().hover();
  await page.mouse.wheel(84 * 20, 30 * 50);
  await page.locator("#cell-51-21").waitFor();
  await page.getByTitle("Close finance", { exact: true }).click({ position: { x: 10, y: 10 } });
  await settled(page);
  assert.equal(await header(page, "finance").getAttribute("aria-expanded"), "false");
});

task("a scroll keeps the rows that stay on screen, and they show what a fresh draw shows", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { tree: "1" });
  const staying = await page.locator("#cell-8-1").elementHandle();
  await staying.hover();
  await page.mouse.wheel(0, 30 * 4);
  await page.locator("#cell-1-1").waitFor({ state: "detached" });
  assert.equal(await staying.evaluate((element) => element.isConnected && element.id), "cell-8-1");

  await page.getByLabel("Action").selectOption("Write");
  await settled(page);
  const kept = await matrix(page);
  await visit(page, "overview");
  await page.goBack();
  await page.getByRole("gridcell").first().hover();
  await page.mouse.wheel(0, 30 * 4);
  await page.locator("#cell-1-1").waitFor({ state: "detached" });
  assert.deepEqual(Object.entries(await matrix(page)), Object.entries(kept));
});

task("a scroll along the rows keeps the cells that stay, under their own headers", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { tree: "1" });
  const before = await matrix(page);
  const staying = await page.locator("#cell-1-5").elementHandle();
  await staying.hover();
  for (const [columns, state] of [[2, "detached"], [-2, "attached"]]) {
    await page.mouse.wheel(84 * columns, 0);
    await page.locator("#cell-1-1").waitFor({ state });
    await settled(page);
    assert.equal(await staying.evaluate((element) => element.isConnected && element.id), "cell-1-5");
    const orders = await page.getByRole("row").evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.ariaColIndex).join()));
    assert.equal(new Set(orders).size, 1);
  }
  assert.deepEqual(await matrix(page), before);
});

task("after a jump, every row is one of the new ones, in order", async (page) => {
  await openDemo(page);
  await page.getByRole("gridcell").first().hover();
  for (const first of [101, 201]) {
    await page.mouse.wheel(0, 30 * 100);
    await page.waitForFunction(
      (first) => [...document.querySelectorAll("[role=rowheader]")].every((header, at) => header.id === `cell-${first + at}-0`),
      first,
    );
  }
  const jumped = Object.entries(await matrix(page)).at(-2);
  await page.getByLabel("Filter principals").fill(jumped[0]);
  await settled(page);
  assert.deepEqual((await matrix(page))[jumped[0]], jumped[1]);
});

task("no cell is ever under another column's header, or on screen twice", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { tree: "2" });
  const grid = page.getByRole("grid");
  const faults = await grid.evaluateHandle((grid) => {
    const faults = [];
    const columns = (row) => [...row.children].map((cell) => cell.ariaColIndex).join();
    const check = () => {
      const rows = [...grid.querySelectorAll("[role=row]")];
      if (new Set(rows.map(columns)).size > 1) faults.push("columns differ");
      if (new Set(rows.map((row) => row.ariaRowIndex)).size < rows.length) faults.push("a row comes twice");
      requestAnimationFrame(check);
    };
    check();
    return faults;
  });
  for (const key of ["Control+End", "Control+Home", "PageDown", "PageDown"]) {
    await grid.press(key);
    await settled(page);
  }
  await grid.hover();
  await page.mouse.wheel(0, 30 * 11);
  await settled(page);
  assert.deepEqual(await faults.jsonValue(), []);
});

task("a reload of the demo keeps the filters and the explanation", async (page) => {
  await openDemo(page);
  await page.getByLabel("Filter principals").fill("ana@example.com");
  await page.getByLabel("Filter data").fill("shop.gold.conversion_daily");
  await settled(page);
  await (await cell(page, "ana@example.com", "shop.gold.conversion_daily")).click();
  await settled(page);
  const explanation = await panel(page).innerText();
  assert.match(explanation, /can read[^]*analysts[^]*USE SCHEMA[^]*USE CATALOG/);
  await page.reload();
  await panel(page).getByRole("heading").first().waitFor();
  assert.equal(await panel(page).innerText(), explanation);
  assert.equal(await page.getByLabel("Filter principals").inputValue(), "ana@example.com");
});
