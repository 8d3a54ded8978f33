// The access graph, and what both graphs share: moving around, the list and the exports.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { downloaded, load, openDemo, settled, task, visit, written } from "./support/app.js";
import { card, titles } from "./support/graph.js";

const viewBox = async (page) => (await page.locator("#picture").getAttribute("viewBox")).split(" ").map(Number);

task("an explanation opens as a graph from the person to the table", async (page) => {
  await openDemo(page);
  await visit(page, "overview", { who: "ana@example.com", on: "shop.gold.sales_daily" });
  await page.getByRole("complementary").getByRole("link", { name: "Show as a graph" }).click();
  await card(page, "sales_daily").waitFor();
  const lefts = [];
  for (const name of ["ana@example.com", "analysts", "SELECT on schema gold", "shop", "shop.gold", "sales_daily"]) {
    lefts.push((await card(page, name).first().boundingBox()).x);
  }
  assert.deepEqual(lefts, [...new Set(lefts)].sort((a, b) => a - b));
  assert.match(await card(page, "sales_daily").textContent(), /allowed/);
});

task("a blocked path is marked where it stops", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { principal: "owen.hughes@example.com", object: "shop.silver.customers" });
  assert.match(await card(page, "shop.silver").textContent(), /Stops here/);
  assert.doesNotMatch(await card(page, "shop").textContent(), /Stops here/);
  await card(page, "USE SCHEMA on schema silver").click();
  assert.match(await page.locator(".chosen-card").textContent(), /does not hold USE SCHEMA on schema shop\.silver/);

  await visit(page, "graph", { principal: "ana@example.com", object: "hive_metastore.old_shop.customers" });
  assert.ok((await titles(page)).includes("DENY SELECT"));
});

task("a group opens to its members, a fold opens in batches, and a reload keeps both", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { object: "marketing.audiences.newsletter_subscribers" });
  await card(page, "account users").locator(".handle").click();
  const more = async () => Number((await card(page, /more members$/).textContent()).match(/and (\d+) more/)[1]);
  const folded = await more();
  await card(page, /more members$/).click();
  await settled(page);
  assert.equal(await more(), folded - 20);
  await page.reload();
  assert.equal(await more(), folded - 20);
});

task("the keyboard walks along a path, which lights up", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { object: "finance.ledger.invoices" });
  await page.getByRole("application", { name: "Graph" }).focus();
  await page.keyboard.press("Home");
  const chosen = page.locator(".chosen-card strong");
  assert.equal(await chosen.textContent(), "finance.ledger.invoices");
  for (let step = 0; step < 8; step++) await page.keyboard.press("ArrowLeft");
  assert.notEqual(await chosen.textContent(), "finance.ledger.invoices");
  assert.ok((await page.locator(".wire.lit").count()) > 0 && (await page.locator(".wire.dim").count()) > 0);
  assert.doesNotMatch(await card(page, "invoices").getAttribute("class"), /dim/);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".wire.dim").count(), 0);
});

task("the picture follows the pointer in present mode too, which enlarges the page", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { object: "finance.ledger.invoices" });
  await page.getByRole("button", { name: "Present", exact: true }).click();
  await page.keyboard.type("Who reads invoices\n");
  await page.getByRole("button", { name: "Start presenting" }).click();
  await page.waitForFunction(() => document.querySelector("main").currentCSSZoom > 1);
  await settled(page);
  const middle = async () => {
    const { x, y, width, height } = await card(page, "finance.ledger").boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = await middle();
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 200, y - 100, { steps: 4 });
  await page.mouse.up();
  const dragged = await page.locator("#picture").getAttribute("viewBox");
  await page.mouse.wheel(0, -200);
  await page.locator(`#picture:not([viewBox="${dragged}"])`).waitFor();
  const [left, top] = await middle();
  assert.ok(Math.hypot(x - 200 - left, y - 100 - top) < 3, "what was grabbed stays under the pointer");
}, { viewport: { width: 1920, height: 1080 } });

task("the picture zooms, pans, shows a minimap and fits again", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { object: "finance.ledger.invoices" });
  await page.getByRole("button", { name: "Fit to the screen" }).click();
  const whole = await viewBox(page);
  assert.ok(await page.locator(".minimap").isHidden());
  await page.mouse.move(700, 500);
  await page.mouse.wheel(0, -400);
  await page.locator(".minimap").waitFor();

  const before = await card(page, "finance.ledger").boundingBox();
  await page.mouse.down();
  await page.mouse.move(600, 440, { steps: 4 });
  await page.mouse.up();
  const after = await card(page, "finance.ledger").boundingBox();
  assert.ok(Math.hypot(before.x - after.x - 100, before.y - after.y - 60) < 2, "the picture follows the pointer");
  assert.equal(await page.locator(".node.chosen").count(), 0);

  const [left] = await viewBox(page);
  await page.locator(".minimap").click({ position: { x: 5, y: 50 } });
  assert.ok((await viewBox(page))[0] < left);
  await page.getByRole("button", { name: "Fit to the screen" }).click();
  assert.deepEqual(await viewBox(page), whole);
});

task("the list holds every card and wire", async (page) => {
  await openDemo(page);
  await visit(page, "graph", { principal: "ana@example.com" });
  const [cards, wires] = await Promise.all([page.locator(".node").count(), page.locator("#picture .wire").count()]);
  await page.getByLabel("As a list").check();
  const list = page.getByRole("table", { name: "The graph as a list" });
  assert.equal(await list.getByRole("rowheader").count(), cards);
  assert.equal(await list.locator("td:nth-child(2) li").count(), wires);
  await list.getByRole("row", { name: /^shop\.gold \d/ }).getByRole("button", { name: "Show contents" }).click();
  await list.getByRole("button", { name: "Hide contents" }).waitFor();
  assert.ok((await list.getByRole("rowheader").count()) > cards);
});

task("the exports stand alone, and names in them stay text", async (page) => {
  const script = "CREATE TABLE c.s.t (id INT); GRANT ALL PRIVILEGES ON CATALOG c TO `<b>&co`;";
  await load(page, await written({ "grants.sql": script }));
  await visit(page, "graph", { object: "c.s.t" });
  const svg = await readFile(await downloaded(page, "SVG"), "utf8");
  assert.match(svg, />&lt;b&gt;&amp;co</);
  assert.match(svg, /<path class="line"[^>]* stroke="rgb\(/);
  const [width, height] = svg.match(/viewBox="0 0 (\d+) (\d+)"/).slice(1).map(Number);
  const png = await readFile(await downloaded(page, "PNG"));
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ["PNG", width * 2, height * 2]);
});

task("names are typed in, and a wrong one gets a suggestion", async (page) => {
  await openDemo(page);
  await page.getByRole("link", { name: "Graph", exact: true }).click();
  const field = page.getByLabel("Catalog, schema or table");
  await field.fill("shop.gold.sales_dai");
  await field.press("Enter");
  assert.match(await page.getByRole("alert").textContent(), /did you mean .*shop\.gold\.sales_daily/);
  await field.fill("shop.gold.sales_daily");
  await field.press("Enter");
  await card(page, "analysts").waitFor();
});
