// Lineage, masks and sensitive data, on a shop whose silver email column is personal.
import assert from "node:assert/strict";
import path from "node:path";

import { filesIn, load, samples, settled, task, visit, written } from "./support/app.js";
import { card } from "./support/graph.js";

/** Loads the first few scripts of the sample shop. */
const open = async (page, steps) => load(page, (await filesIn(path.join(samples, "shop"))).sort().slice(0, steps));

async function leaks(page) {
  await visit(page, "sensitive", { tab: "leaks", object: "shop.gold" });
  const columns = await page.locator(".leaks strong").allTextContents();
  await page.getByText(columns.length === 0 ? "The check passes." : "The check fails.").waitFor();
  return columns;
}

async function seenAs(page, principal, table) {
  await visit(page, "sensitive", { tab: "view-as", principal, object: "shop.gold" });
  const row = page.getByRole("region", { name: table }).getByRole("row").filter({ has: page.getByRole("link", { name: "email", exact: true }) });
  return row.locator(".badge").textContent();
}

task("as it stands the check passes, and the panel says what is masked", async (page) => {
  await open(page, 1);
  assert.deepEqual(await leaks(page), []);
  await visit(page, "overview", { who: "ana@example.com", on: "shop.gold.customer_contacts" });
  assert.match(await page.locator(".panel h2").first().textContent(), /can read .*\(email is masked for them\)$/);
  await visit(page, "overview", { who: "pia@example.com", on: "shop.gold.customer_contacts" });
  assert.doesNotMatch(await page.locator(".panel h2").first().textContent(), /masked/);
});

task("a mailing list fails the check, and its path opens as a graph", async (page) => {
  await open(page, 2);
  assert.deepEqual(await leaks(page), ["shop.gold.mailing_list.email"]);
  assert.match(await page.locator(".leaks p").textContent(), /shop\.silver\.customers\.email → shop\.gold\.mailing_list\.email/);
  await page.getByRole("link", { name: "shop.gold.mailing_list.email" }).click();
  await card(page, "customers").waitFor();
  assert.deepEqual(await page.locator(".node .column").allTextContents(), ["email", "email"]);
  assert.equal(await page.locator("#picture .wire.sensitive").count(), 1);
});

task("a mask on the silver column passes again, and only pii_readers see raw", async (page) => {
  await open(page, 3);
  assert.deepEqual(await leaks(page), []);
  assert.equal(await seenAs(page, "ana@example.com", "shop.gold.mailing_list"), "Masked");
  assert.equal(await seenAs(page, "pia@example.com", "shop.gold.mailing_list"), "Raw");

  await visit(page, "sensitive");
  await page.getByRole("link", { name: "shop.silver.customers.email" }).click();
  const copy = page.getByRole("region", { name: "Copies" }).getByRole("row", { name: /mailing_list/ });
  assert.match(await copy.textContent(), /pia@example\.com/);
  assert.doesNotMatch(await copy.textContent(), /ana@example\.com|analysts/);

  await visit(page, "object", { name: "shop.silver.customers", tab: "columns" });
  await page.getByRole("row", { name: /email.*mask mask_email.*tag pii = email/ }).waitFor();
});

task("a test that is always true fails on the contacts too", async (page) => {
  await open(page, 4);
  assert.deepEqual(await leaks(page), ["shop.gold.customer_contacts.email", "shop.gold.mailing_list.email"]);
});

task("a table's lineage shows readers, marks and column wires", async (page) => {
  await open(page, 2);
  await visit(page, "object", { name: "shop.silver.customers" });
  await page.getByRole("link", { name: "Lineage" }).click();
  const list = card(page, "mailing_list");
  assert.match(await list.textContent(), /2 direct readers.*email: sensitive/);
  assert.match(await card(page, "customer_contacts").textContent(), /email: masked/);
  await card(page, "customers").locator(".row", { hasText: "email" }).click();
  assert.deepEqual(await list.locator(".row.lit .column").allTextContents(), ["email"]);
  await list.locator(".handle", { hasText: "Hide columns" }).click();
  await settled(page);
  assert.match(await list.textContent(), /1 sensitive/);
});

task("lineage may run in a circle", async (page) => {
  const script = `CREATE TABLE c.s.a (id INT); CREATE TABLE c.s.b AS SELECT id FROM c.s.a; INSERT INTO c.s.a SELECT id FROM c.s.b;`;
  await load(page, await written({ "circle.sql": script }));
  await visit(page, "graph", { tab: "lineage", object: "c.s.a" });
  assert.deepEqual([await page.locator(".node").count(), await page.locator("#picture .wire").count()], [2, 2]);
});

task("a name pattern that is added makes a column suspected", async (page) => {
  await load(page, await written({ "shop.sql": "CREATE TABLE shop.silver.customers (id BIGINT, nickname STRING);" }));
  await visit(page, "sensitive", { tab: "settings" });
  await page.getByLabel("Column names").fill("Nick name; phone");
  await page.getByRole("button", { name: "Save" }).click();
  await visit(page, "sensitive");
  await page.getByRole("row", { name: /customers\.nickname.*Suspected/ }).waitFor();
});
