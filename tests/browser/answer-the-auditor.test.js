// What an auditor asks for, each on the demo. are in evidence.test.js.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";

import { csvRows, downloaded, listed, openDemo, panel, settled, task, visit } from "./support/app.js";
import { AUDITOR, decide, items, openTab, outcome, progress, signOff, startReview } from "./support/review.js";

const request = (name, run) => task(name, (page) => openDemo(page).then(() => run(page)));
const exported = async (page) => csvRows(await downloaded(page, "Export CSV"));
const has = (rows, wanted) => assert.ok(rows.some((row) => Object.entries(wanted).every(([key, value]) => row[key] === value)), JSON.stringify(wanted));

request("A-2: who could read or change this table on that date", async (page) => {
  await page.getByText("2026-12-31 06:00 UTC").waitFor();
  await visit(page, "object", { name: "finance.ledger.bank_accounts" });
  const rows = await exported(page);
  has(rows, { principal: "grace.okafor@example.com", action: "write", route: "direct", verdict: "allowed" });
  has(rows, { principal: "lena.fischer@example.com", action: "read", route: "direct", verdict: "blocked" });
  has(rows, { principal_type: "service_principal", action: "write", verdict: "allowed" });
});

request("A-3: what can this person reach, and why", async (page) => {
  await visit(page, "principal", { name: "ana@example.com" });
  const rows = await exported(page);
  assert.deepEqual(["direct", "view", "storage"].filter((route) => !rows.some((row) => row.route === route)), []);
  assert.match(rows.find((row) => row.object === "shop.gold.sales_daily").via, /SELECT on .*shop\.gold.*analysts/);
  await page.locator("a.why").first().click();
  await settled(page);
  assert.match(await panel(page).textContent(), /ana@example\.com[^]*row \d+/);
});

request("A-4: do leavers still have access", async (page) => {
  await visit(page, "leavers");
  const shown = async (count) => {
    await page.getByRole("navigation", { name: "Counts" }).getByRole("link", { name: count }).click();
    return (await listed(page)).map(([account]) => account.split("@")[0]);
  };
  assert.deepEqual(await shown("Used after the last day"), ["owen.hughes"]);
  assert.deepEqual(await shown("Left, still an owner"), ["owen.hughes", "tom.becker"]);
  assert.deepEqual(await shown("Deactivated, still granted"), ["lena.fischer", "tom.becker"]);
  assert.deepEqual(await shown("Moved"), ["lucja.wojcik", "noor.haddad"]);
  assert.ok((await shown("Not on the roster")).includes("victor.moreau"));
  await shown("Left, not deactivated");
  has(await exported(page), { principal: "ren.takahashi@example.com", last_day: "2026-05-29", used_after_last_day: "no" });
});

request("A-5: who is privileged, and with what justification", async (page) => {
  await startReview(page);
  await visit(page, "findings", { tab: "privileged" });
  const roles = await exported(page);
  has(roles, { principal: "priya.raman@example.com", role: "account_admin" });
  has(roles, { principal: "mateo.alvarez@example.com", role: "manage", object: "people" });
  await page.getByRole("link", { name: "Their justifications" }).click();
  await decide(page, "mateo MANAGE", "k");
  await outcome(page, "Give a reason to keep privileged access");
  await page.keyboard.type("On call\n");
  await progress(page, 1);
  has(await exported(page), { principal: "mateo.alvarez@example.com", privilege: "MANAGE", decision: "keep", reason: "On call" });
});

request("A-6: who reviewed each item", async (page) => {
  await visit(page, "import");
  const hash = createHash("sha256").update(gunzipSync(await readFile(await downloaded(page, "Save snapshot")))).digest("hex");
  await startReview(page);
  await decide(page, "ingrid.larsen internal-audit", "k");
  await outcome(page, "own access");
  await decide(page, "victor ALL_PRIVILEGES", "c", "Only SELECT", "SEC-7");
  await progress(page, 1);
  const row = (await exported(page)).find((it) => it.decision);
  has([row], { principal: "victor.moreau@example.com", decision: "change", reviewer: AUDITOR, reason: "Only SELECT", ticket: "SEC-7" });
  assert.ok(Math.abs(Date.now() - Date.parse(row.decided_at)) < 3_600_000);

  await signOff(page);
  await page.getByRole("heading", { name: "This review is signed off and locked" }).waitFor();
  await page.getByText(hash).waitFor();
  await openTab(page, "Items");
  await items(page).press("k");
  await openTab(page, "Log");
  assert.deepEqual((await listed(page)).map((cells) => cells[2].split(" ")[0]), ["Sign", "Change"]);
});

request("A-7: show that the removals happened", async (page) => {
  await visit(page, "review");
  await page.getByRole("button", { name: "Open last quarter's review" }).click();
  await openTab(page, "Follow-up");
  const rows = await exported(page);
  has(rows, { principal: "brand-marketing", outcome: "done", ticket: "SEC-412" });
  has(rows, { principal: "lena.fischer@example.com", outcome: "still_open", ticket: "SEC-417" });
  await page.getByRole("row", { name: "customer-support" }).getByRole("link", { name: "By route direct" }).click();
  await settled(page);
  assert.match(await panel(page).textContent(), /lucja\.wojcik[^]*pii_readers/);
});

request("A-9: what changed since last quarter", async (page) => {
  await visit(page, "changes");
  await page.getByRole("button", { name: "Compare with the previous quarter" }).click();
  await page.getByText("not counted as gained or lost").waitFor();
  await openTab(page, "Access");
  const rows = await exported(page);
  has(rows, { change: "gained", principal: "victor.moreau@example.com", object: "shop.silver.customers", route: "direct" });
  has(rows, { change: "lost", principal: "customer-support", object: "shop.gold.sales_daily" });
  await openTab(page, "Coverage");
  await page.getByRole("cell", { name: /mount/i }).first().waitFor();
});

request("A-10: does anyone hold conflicting duties", async (page) => {
  await visit(page, "findings", { rule: "conflicting-duties" });
  assert.match((await listed(page)).join(), /grace\.okafor/);
  await openTab(page, "Accepted");
  assert.match((await listed(page)).join(), /etl-prod[^]*The nightly load writes both/);
});

request("A-11: who sees sensitive columns, or copies of them", async (page) => {
  await visit(page, "sensitive", { table: "shop.silver.customers", column: "email" });
  const text = await page.getByRole("main").textContent();
  assert.match(text, /pii_readers/);
  assert.match(text, /customer_contacts/);
});

request("A-12: which accounts are dormant, non-human or outside the identity provider", async (page) => {
  await visit(page, "findings", { tab: "accounts" });
  const rows = await exported(page);
  has(rows, { display_name: "etl-prod", non_human: "yes" });
  has(rows, { outside_identity_provider: "yes" });
  assert.match(rows.find((row) => row.principal === "yui.tanaka@example.com" && row.dormant === "yes").last_activity, /^2026-0[345]/);
});
