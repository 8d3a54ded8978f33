import assert from "node:assert/strict";

import { csvRows, downloaded, estate, load, openDemo, settled, task, visit, written } from "./support/app.js";
import { drop } from "./support/site.js";

const row = (page, text) => page.getByRole("row").filter({ hasText: text });

task("findings come gravest first, and one opens to its evidence and its SQL", async (page) => {
  await openDemo(page);
  await page.getByRole("link", { name: "Findings" }).click();
  await page.getByRole("row").nth(1).getByText("Critical").waitFor();
  await page.getByLabel("Rule").selectOption("deactivated-principal");
  await row(page, "tom.becker").getByRole("link", { name: "Deactivated account" }).click();
  const finding = page.getByRole("complementary", { name: "Finding" });
  await finding.getByText("schema_privileges.csv, row").first().waitFor();
  assert.match(await finding.innerText(), /REVOKE SELECT ON SCHEMA `people`.`payroll` FROM `tom.becker@example.com`;/);
  await page.reload();
  await finding.getByRole("heading", { name: /is deactivated/ }).waitFor();
  await page.keyboard.press("Escape");
  await finding.waitFor({ state: "detached" });
});

task("the export holds what the filters show", async (page) => {
  await openDemo(page);
  await visit(page, "findings", { severity: "high", q: "victor" });
  const rows = await csvRows(await downloaded(page, "Export CSV"));
  assert.ok(rows.some((found) => found.rule === "all-privileges" && found.object === "shop.silver"));
  assert.deepEqual([...new Set(rows.map((found) => found.severity))], ["high"]);
  assert.equal(rows.length, (await page.getByRole("row").count()) - 1);
});

task("accepted findings stand apart, with their reason", async (page) => {
  await openDemo(page);
  await visit(page, "findings", { rule: "manage-privilege" });
  await page.getByText("No open finding fits").waitFor();
  await page.getByRole("link", { name: "Accepted" }).click();
  await row(page, "mateo.alvarez").getByText("Emergency access").waitFor();
});

task("a dropped policy applies to the estate, and a faulty one checks nothing", async (page) => {
  await load(page, [estate]);
  await visit(page, "findings");
  const policy = '[[restrict]]\nname = "Nobody reads the shop"\nobjects = ["shop"]\nonly = []\nseverity = "critical"\n';
  await drop(page, await written({ "rules.toml": policy }));
  await row(page, "Nobody reads the shop").first().waitFor();

  await page.getByLabel("Choose a policy").setInputFiles(await written({ "typo.toml": policy.replace("only", "olny") }));
  await page.getByRole("alert").getByText("unknown field `olny`").waitFor();
  assert.equal(await page.getByRole("row").count(), 0);

  await page.getByRole("button", { name: "Remove the policy" }).click();
  await page.getByRole("row").nth(1).waitFor();
  await settled(page);
  assert.equal(await row(page, "Nobody reads the shop").count(), 0);
});

task("the privileged and the unusual accounts are listed", async (page) => {
  await openDemo(page);
  await visit(page, "findings", { tab: "privileged", q: "priya" });
  await row(page, "Account admin").getByText("priya.raman").waitFor();
  await row(page, "Workspace admin").getByText("admins").waitFor();
  await visit(page, "findings", { tab: "accounts" });
  const accounts = await csvRows(await downloaded(page, "Export CSV"));
  const account = (name) => accounts.find((found) => found.principal === `${name}@example.com`);
  assert.equal(account("ren.takahashi").dormant, "yes");
  assert.match(account("ren.takahashi").last_activity, /^2026-0/);
  assert.equal(account("victor.moreau").outside_identity_provider, "yes");
  assert.equal(account("ana"), undefined);
});
