import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";

import { csvRows, downloaded, estate, filesIn, load, openDemo, settled, task, visit, written } from "./support/app.js";
import { drop } from "./support/site.js";

const rows = (page, list) => page.getByRole("table", { name: list }).getByRole("row");

/** The sample estate's files, each passed through `edit`, which may leave one out. */
async function edited(edit) {
  const files = await Promise.all((await filesIn(estate)).map(async (file) => [path.basename(file), await readFile(file, "utf8")]));
  return written(Object.fromEntries(files.map(([name, text]) => [name, edit(name, text)]).filter(([, text]) => text)));
}

async function compare(page, now, earlier) {
  await load(page, now);
  await visit(page, "changes");
  await drop(page, earlier);
  await page.getByRole("navigation", { name: "Totals" }).waitFor();
  await settled(page);
}

task("A-9: one click shows what changed since the demo's previous quarter, by cause", async (page) => {
  await openDemo(page);
  await page.getByRole("link", { name: "Changes" }).click();
  await page.getByRole("button", { name: "Compare with the previous quarter" }).click();
  const joined = rows(page, "Causes").filter({ hasText: "lucja.wojcik@example.com joined pii_readers" });
  await joined.getByRole("link", { name: "1 gained" }).click();
  await rows(page, "Changed access").filter({ hasText: "shop.silver.carts" }).first().waitFor();
  const exported = await csvRows(await downloaded(page, "Export CSV"));
  assert.deepEqual(new Set(exported.map((row) => `${row.change} ${row.principal}`)), new Set(["gained lucja.wojcik@example.com"]));

  await page.getByRole("link", { name: "Columns" }).last().click();
  await rows(page, "Changed columns").filter({ hasText: "Retyped" }).filter({ hasText: "order_id" }).waitFor();
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Coverage" }).click();
  await page.reload();
  await page.getByRole("cell", { name: "Earlier not supplied, now loaded." }).waitFor();
});

task("dropped exports are compared with what is loaded, and not added to it", async (page) => {
  const without = await edited((name, text) => (name === "catalog_privileges.csv" ? text.replace(/\n.*account users.*/, "") : text));
  await compare(page, without, await filesIn(estate));
  assert.equal(await rows(page, "Causes").count(), 2);
  assert.match(await rows(page, "Causes").last().innerText(), /USE_CATALOG on catalog .* was revoked from account users[^]*\d+ lost/);
});

task("an export that is missing now is a change of coverage, and no revocation", async (page) => {
  await compare(page, await edited((name, text) => name !== "schema_privileges.csv" && text), await filesIn(estate));
  assert.match(await page.getByRole("link", { name: "lost access" }).innerText(), /^0 principals/);
  await page.getByText("different inputs (schema grants").waitFor();
});

task("an earlier file that cannot be read is named, and the estate stays", async (page) => {
  await openDemo(page);
  await visit(page, "changes");
  await drop(page, await written({ "march.json": '{"format":"grantmap-snapshot","version":1,' }));
  await page.getByText(/march\.json.*truncated/).waitFor();
  await page.getByRole("button", { name: "Compare with the previous quarter" }).waitFor();
});

task("typed SQL shows who would lose, with its undo; a statement that is not understood is named", async (page) => {
  await openDemo(page);
  await page.getByRole("link", { name: "What if" }).click();
  await page.getByRole("textbox", { name: "SQL" }).fill("SELECT 1;\nREVOK SELECT ON SCHEMA people.core FROM x");
  await page.getByRole("button", { name: "Try it" }).click();
  await page.getByRole("alert").filter({ hasText: "line 2" }).waitFor();

  await page.getByRole("textbox", { name: "SQL" }).fill("revoke select on schema people.core from `internal-audit`");
  await page.keyboard.press("Control+Enter");
  await page.getByText("5 principals would lose").waitFor();
  const undo = await readFile(await downloaded(page, "Download the undo script"), "utf8");
  assert.equal(undo, "GRANT SELECT ON SCHEMA `people`.`core` TO `internal-audit`;\n");
  await page.reload();
  await page.getByText("5 principals would lose").waitFor();
});

task(
  "a picked change becomes SQL that can be copied",
  async (page) => {
    await openDemo(page);
    await visit(page, "what-if");
    await page.getByLabel("Change to make").selectOption("Add to a group");
    await page.getByLabel("Principal", { exact: true }).fill("Ana Silva");
    await page.getByLabel("Group", { exact: true }).fill("payroll-team");
    await page.getByRole("button", { name: "Add and try" }).click();
    await page.getByText("1 principal would gain").waitFor();
    await page.getByRole("button", { name: "Copy the SQL" }).click();
    await page.getByText("Copied.").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^-- By hand: Add ana@example.com to group payroll-team/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

task("the panel proposes how to remove an access, and shows who else another way would hit", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { who: "ingrid.larsen@example.com", on: "people.core.employees", can: "read" });
  await page.getByRole("link", { name: "Remove this access" }).click();
  await page.getByText("1 principal would lose").waitFor();
  await page.getByRole("link", { name: "Revoke SELECT on schema people.core from internal-audit" }).click();
  await page.getByText("5 principals would lose").waitFor();
  const sql = await readFile(await downloaded(page, "Download the SQL"), "utf8");
  assert.match(sql, /^REVOKE SELECT ON SCHEMA `people`.`core` FROM `internal-audit`;\n/);
});

task("the panel proposes only the gate that is missing", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { who: "owen.hughes@example.com", on: "shop.silver.customers", can: "read" });
  await page.getByRole("link", { name: "Give this access" }).click();
  await page.getByText("1 principal would gain").waitFor();
  const sql = await page.getByRole("textbox", { name: "SQL" }).inputValue();
  assert.equal(sql, "GRANT USE SCHEMA ON SCHEMA `shop`.`silver` TO `owen.hughes@example.com`;");
});
