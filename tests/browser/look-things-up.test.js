import assert from "node:assert/strict";
import path from "node:path";

import { csvRows, downloaded, estate, listed, load, openDemo, panel, samples, task, visit, written } from "./support/app.js";

const readers = await csvRows(path.join(samples, "estate-answers/readers.csv"));
const reading = { action: "read", verdict: "allowed", route: "direct" };
const tall = { viewport: { width: 1440, height: 1600 } };

task("an object's page and a principal's page agree with the known readers", async (page) => {
  await load(page, [estate]);
  const [{ object, principal }] = readers;
  await visit(page, "object", { name: object, q: "@", ...reading });
  const people = readers.filter((row) => row.object === object).map((row) => row.principal);
  assert.deepEqual((await listed(page)).map(([name]) => name).sort(), people.sort());

  await visit(page, "principal", { name: principal, ...reading });
  const objects = readers.filter((row) => row.principal === principal).map((row) => row.object).sort();
  assert.deepEqual((await listed(page)).map(([name]) => name).sort(), objects);
  assert.deepEqual((await csvRows(await downloaded(page, "Export CSV"))).map((row) => row.object).sort(), objects);
  await page.locator("a.why").first().click();
  await panel(page).getByRole("heading", { name: /can read/ }).waitFor();
}, tall);

task("search finds a person, whose page shows group paths and a comparison", async (page) => {
  await openDemo(page);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("ana silva");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "ana@example.com" }).waitFor();
  await page.getByRole("link", { name: "Groups" }).click();
  assert.equal((await listed(page)).find(([group]) => group === "analysts")[1], "Through emea-analysts");

  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByLabel("Compare with").fill("accounting");
  await page.keyboard.press("Enter");
  await page.getByText(/the same for both/).waitFor();
  const [object, , ours, theirs] = (await listed(page))[0];
  assert.match(object, /^finance\./);
  assert.deepEqual([ours, theirs], ["No access", "Allowed"]);
});

const header = "table_catalog,table_schema,table_name,column_name,ordinal_position,full_data_type,comment";

task("Polish and Japanese are found, and nested types unfold", async (page) => {
  const rows = ['c,s,顧客,住所,0,"struct<city:string,lines:array<string>>",', "c,s,t,pensja,0,int,Łączna płaca"];
  await load(page, await written({ "columns.csv": [header, ...rows].join("\n") }));
  const search = page.getByRole("combobox", { name: "Search" });
  await search.fill("laczna");
  await page.getByRole("option", { name: /pensja.*Łączna płaca/ }).waitFor();
  await search.fill("住所");
  await page.getByRole("option", { name: /住所/ }).click();
  await page.getByRole("heading", { name: "顧客" }).waitFor();
  assert.deepEqual((await listed(page)).map((row) => row[1]), ["住所", "city", "lines", "element"]);
});

task("the list of all columns filters, and exports with the refresh time", async (page) => {
  await load(page, [estate]);
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Columns" }).click();
  await page.getByText("243 columns").waitFor();
  await page.getByLabel("Filter columns").fill("items_0");
  const shown = (await listed(page)).map(([name]) => name);
  const exported = await csvRows(await downloaded(page, "Export CSV"));
  assert.ok(shown.length > 0 && "refreshed_at" in exported[0]);
  assert.deepEqual(exported.map((row) => row.column), shown);
}, tall);

task("a list longer than a browser can lay out scrolls by rows, and to its end", async (page) => {
  const rows = Array.from({ length: 300_000 }, (_, at) => `c,s,t${String(Math.floor(at / 100)).padStart(4, "0")},c${at % 100},${at % 100},int,`);
  await load(page, await written({ "columns.csv": [header, ...rows].join("\n") }));
  await visit(page, "columns");
  await page.getByRole("table").hover();
  await page.mouse.wheel(0, 34 * 10);
  await page.locator('[aria-rowindex="2"]').waitFor({ state: "detached" });
  assert.equal((await listed(page))[0][0], "c10");
  await page.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  assert.deepEqual((await listed(page)).at(-1).slice(0, 2), ["c99", "c.s.t2999"]);
});

task("a name that is not loaded is said to be unknown", async (page) => {
  await openDemo(page);
  await visit(page, "principal", { name: "nobody@example.com" });
  assert.match(await page.getByRole("alert").innerText(), /nothing is known about it/);
});
