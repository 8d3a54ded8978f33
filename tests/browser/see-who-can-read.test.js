import assert from "node:assert/strict";
import path from "node:path";

import { cell, csvRows, downloaded, estate, filesIn, load, matrix, panel, samples, settled, task, visit } from "./support/app.js";

const pairs = (rows) => rows.map((row) => `${row.principal} ${row.object}`).sort();
const readers = pairs(await csvRows(path.join(samples, "estate-answers/readers.csv")));

task(
  "a dropped folder shows exactly the known readers",
  async (page) => {
    await load(page, [estate]);
    await page.getByLabel("Principal type").selectOption("Users");
    await settled(page);
    const cells = Object.entries(await matrix(page)).flatMap(([principal, row]) =>
      Object.entries(row).map(([object, words]) => ({ principal, object, words })),
    );
    assert.deepEqual(pairs(cells.filter(({ words }) => words.startsWith("allowed") && !words.startsWith("allowed "))), readers);
    assert.deepEqual(cells.filter(({ words }) => words.startsWith("unknown")), []);
  },
  { viewport: { width: 3800, height: 1200 } },
);

task("the export of the filtered matrix holds exactly the known readers", async (page) => {
  await load(page, await filesIn(estate));
  await page.getByLabel("Principal type").selectOption("Users");
  await page.getByLabel("Verdict").selectOption("Allowed");
  await page.getByLabel("Route", { exact: true }).selectOption("Direct");
  assert.deepEqual(pairs(await csvRows(await downloaded(page, "Export CSV"))), readers);
});

task(
  "the pandas frames show a grant, a denial, and grants to everyone",
  async (page) => {
    await load(page, ["df_final", "users_in_groups"].map((name) => path.join(samples, `spark/${name}.pandas.csv`)));
    const ana = "ana.silva@example.com";
    const cells = await matrix(page);
    assert.match(cells[ana]["spark_catalog.sales.orders"], /^allowed/);
    assert.match(cells[ana]["spark_catalog.sales.customers"], /^blocked/);

    await (await cell(page, ana, "spark_catalog.sales.customers")).click();
    await settled(page);
    assert.match(await panel(page).innerText(), /is blocked[^]*DENY SELECT[^]*df_final\.pandas\.csv, row \d+/);

    const people = Object.keys(cells).filter((name) => name.includes("@"));
    assert.equal(people.length, 4);
    for (const person of people) {
      await visit(page, "principal", { name: person, tab: "groups" });
      await page.getByRole("row", { name: /^users / }).waitFor();
    }
    // Each of these needs the USAGE that only `users` holds on the catalog.
    for (const [who, table] of [[ana, "sales.orders"], ["ben.byrne@example.com", "sales.orders"], ["chen.li@example.com", "hr.employees"]]) {
      await visit(page, "matrix", { who, on: `spark_catalog.${table}` });
      assert.match(await panel(page).textContent(), /can read[^]*USAGE on catalog spark_catalog, granted to users ←/);
    }
  },
  { viewport: { width: 1920, height: 1080 } },
);

task("table grants alone give unknown, and coverage names what is missing", async (page) => {
  await load(page, ["table_privileges", "users", "group_members"].map((name) => path.join(estate, `${name}.csv`)));
  await page.getByRole("gridcell", { name: /^unknown/ }).first().click();
  await panel(page).getByRole("heading", { name: /It is unknown whether/ }).first().waitFor();
  await visit(page, "columns");
  await page.getByRole("link", { name: /Coverage: \d gaps/ }).click();
  await page.getByRole("row", { name: /Catalog grants.*Not supplied.*catalog_privileges/ }).waitFor();
});
