// Lineage, masks and sensitive data, on a shop whose silver email column is personal.
import assert from "node:assert/strict";

import { load, settled, task, visit, written } from "./support/app.js";
import { card } from "./support/graph.js";

const SHOP = `
CREATE CATALOG shop; USE CATALOG shop;
CREATE SCHEMA silver; CREATE SCHEMA gold;
CREATE GROUP analysts WITH USER \`ana@example.com\`, \`pia@example.com\`;
CREATE GROUP pii_readers WITH USER \`pia@example.com\`;
CREATE TABLE silver.customers (id BIGINT, name STRING, email STRING, nickname STRING);
ALTER TABLE silver.customers ALTER COLUMN email SET TAGS ('pii' = 'email');
CREATE FUNCTION silver.can_see_pii() RETURNS BOOLEAN RETURN is_account_group_member('pii_readers');
CREATE FUNCTION silver.mask_email(email STRING) RETURNS STRING
  RETURN CASE WHEN silver.can_see_pii() THEN email ELSE regexp_replace(email, '^[^@]+', '***') END;
CREATE VIEW gold.customer_spend AS SELECT id, count(email) AS orders FROM silver.customers GROUP BY id;
CREATE VIEW gold.customer_contacts AS SELECT id, silver.mask_email(email) AS email FROM silver.customers;
GRANT USE CATALOG ON CATALOG shop TO analysts;
GRANT USE SCHEMA, SELECT ON SCHEMA gold TO analysts;
`;
const MAILING_LIST = "CREATE VIEW gold.mailing_list AS SELECT name, email FROM silver.customers;\n";
const MASK = "ALTER TABLE silver.customers ALTER COLUMN email SET MASK silver.mask_email;\n";
const BROKEN_TEST = "CREATE OR REPLACE FUNCTION silver.can_see_pii() RETURNS BOOLEAN RETURN true;\n";

const open = async (page, ...steps) => load(page, await written({ "shop.sql": SHOP + steps.join("") }));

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
  await open(page);
  assert.deepEqual(await leaks(page), []);
  await visit(page, "overview", { who: "ana@example.com", on: "shop.gold.customer_contacts" });
  assert.match(await page.locator(".panel h2").first().textContent(), /can read .*\(email is masked for them\)$/);
  await visit(page, "overview", { who: "pia@example.com", on: "shop.gold.customer_contacts" });
  assert.doesNotMatch(await page.locator(".panel h2").first().textContent(), /masked/);
});

task("a mailing list fails the check, and its path opens as a graph", async (page) => {
  await open(page, MAILING_LIST);
  assert.deepEqual(await leaks(page), ["shop.gold.mailing_list.email"]);
  assert.match(await page.locator(".leaks p").textContent(), /shop\.silver\.customers\.email → shop\.gold\.mailing_list\.email/);
  await page.getByRole("link", { name: "shop.gold.mailing_list.email" }).click();
  await card(page, "customers").waitFor();
  assert.deepEqual(await page.locator(".node .column").allTextContents(), ["email", "email"]);
  assert.equal(await page.locator("#picture .wire.sensitive").count(), 1);
});

task("a mask on the silver column passes again, and only pii_readers see raw", async (page) => {
  await open(page, MAILING_LIST, MASK);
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
  await open(page, MAILING_LIST, MASK, BROKEN_TEST);
  assert.deepEqual(await leaks(page), ["shop.gold.customer_contacts.email", "shop.gold.mailing_list.email"]);
});

task("a table's lineage shows readers, marks and column wires", async (page) => {
  await open(page, MAILING_LIST);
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
  await open(page);
  await visit(page, "sensitive", { tab: "settings" });
  await page.getByLabel("Column names").fill("Nick name; phone");
  await page.getByRole("button", { name: "Save" }).click();
  await visit(page, "sensitive");
  await page.getByRole("row", { name: /customers\.nickname.*Suspected/ }).waitFor();
});
