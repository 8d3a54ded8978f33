import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { downloaded, estate, listed, load, loading, openDemo, settled, task, visit, written } from "./support/app.js";
import { decide, find, items, openTab, outcome, progress, signOff, startReview } from "./support/review.js";
import { drop } from "./support/site.js";

const GRANT = "yui.tanaka sales_daily";
const saved = (page) => page.getByText("Saved in this browser").waitFor();
const decisions = async (page) => (await listed(page)).map((cells) => cells.at(-1));

task("items are decided by keyboard, one by one or in bulk, and undone", async (page) => {
  await openDemo(page);
  await startReview(page);
  assert.equal((await find(page, "treasury bank_")).length, 3);
  await items(page).press("k");
  await progress(page, 1);
  await page.keyboard.type("rcurious work");
  await outcome(page, "Give a reason to revoke it");
  await page.keyboard.press("Enter");
  await progress(page, 2);
  assert.deepEqual(await decisions(page), ["Keep", "Revoke", "–"]);

  await page.keyboard.press("u");
  await progress(page, 1);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("k");
  await outcome(page, "Kept 2 items");
  assert.deepEqual(await decisions(page), ["Keep", "Keep", "Keep"]);
});

task("what is new since the earlier snapshot can be listed alone", async (page) => {
  await openDemo(page);
  await visit(page, "changes", { earlier: "demo" });
  await page.getByText("Compared with").waitFor();
  await startReview(page);
  await page.getByRole("checkbox", { name: "New", exact: true }).check();
  const access = (await find(page, "lucja")).map((cells) => cells[3]);
  assert.deepEqual(access, ["Member of pii_readersNew"]);
});

task("decisions survive a reload, a crash and a second tab", async (page) => {
  await openDemo(page);
  await startReview(page);
  await decide(page, GRANT, "k");
  await progress(page, 1);
  await saved(page);
  await page.reload();
  await progress(page, 1);

  const [worker] = page.workers();
  await worker.evaluate(() => {
    self.onmessage = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await loading(page, () => find(page, "treasury"));
  await progress(page, 1);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await progress(other, 1);
  await decide(other, "treasury bank_statements", "k");
  await progress(page, 2);
  await decide(page, "treasury cash_flow", "k");
  await progress(other, 3);
});

task("a browser that refuses to store a decision is reported at once, and nothing is lost", async (page) => {
  await openDemo(page);
  await startReview(page);
  await saved(page);
  await page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await decide(page, GRANT, "k");
  await page.getByRole("alert").filter({ hasText: "Your decisions are not saved" }).waitFor();
  assert.equal(JSON.parse(await readFile(await downloaded(page, /^Export$/))).entries.length, 1);

  await page.evaluate(() => (IDBObjectStore.prototype.put = window.put));
  await page.getByRole("button", { name: "Try again" }).click();
  await saved(page);
  await page.reload();
  await progress(page, 1);
});

task("a reviewer elsewhere decides their part, and a conflict is shown until it is settled", async (page) => {
  await openDemo(page);
  await startReview(page, { scope: "shop.gold" });
  const blank = await downloaded(page, /^Export$/);
  await decide(page, GRANT, "k");
  await openTab(page, "Reviewers");
  const parts = await readFile(await downloaded(page, "Split among reviewers"), "latin1");
  assert.match(parts, /data-platform\.review\.json[^]*snapshot\.grantmap\.json/);
  await visit(page, "import");
  const snapshot = await downloaded(page, "Save snapshot");

  const elsewhere = await (await page.context().browser().newContext()).newPage();
  await elsewhere.goto(page.url().split("#")[0]);
  await elsewhere.getByRole("button", { name: "Open the demo" }).waitFor();
  await load(elsewhere, [blank, snapshot]);
  await elsewhere.getByLabel("Your name or email").fill("Priya Raman");
  await decide(elsewhere, GRANT, "r", "Her group has it anyway");
  await progress(elsewhere, 1);
  const theirs = await downloaded(elsewhere, /^Export$/);
  await elsewhere.context().close();

  await drop(page, [theirs]);
  await page.getByRole("link", { name: "1 conflict" }).click();
  await page.getByText(/Keep by ingrid/).waitFor();
  await page.getByText(/Revoke by Priya Raman.*Her group has it anyway/).waitFor();
  await signOff(page);
  await page.getByRole("alert").filter({ hasText: "Decisions conflict on 1" }).waitFor();
  await openTab(page, "Items");
  await decide(page, GRANT, "r", "Agreed", "SEC-9");
  await progress(page, 1);
  await openTab(page, "Revocations");
  const sql = await page.getByLabel("SQL, with its side effects").inputValue();
  assert.match(sql, /ticket SEC-9[^]*who else loses access: nobody[^]*REVOKE SELECT ON TABLE `shop`.`gold`.`sales_daily` FROM `yui.tanaka@example.com`;/);

  await drop(page, await written({ "cut.review.json": (await readFile(theirs)).subarray(0, -20) }));
  await page.getByRole("alert").filter({ hasText: /cut.review.json was not opened.*truncated/ }).waitFor();
  await progress(page, 1);
});

task("a later snapshot of one's own is checked against the review", async (page) => {
  await load(page, [estate]);
  await startReview(page);
  const [[, , who]] = await find(page, "SELECT example.com");
  await decide(page, "SELECT example.com", "r", "No longer needed");
  await openTab(page, "Revocations");
  await page.getByLabel("SQL, with its side effects").waitFor();
  const script = await downloaded(page, "Download the SQL");
  await openTab(page, "Follow-up");
  assert.deepEqual((await listed(page))[0].slice(0, 2), ["Still open", who]);
  await visit(page, "import");
  const snapshot = await downloaded(page, "Save snapshot");
  await visit(page, "review", { tab: "follow-up" });
  await loading(page, () => page.getByLabel("Check a later snapshot").setInputFiles([snapshot, script]));
  await page.getByText(/^It is gone/).waitFor();
});

task("a roster's date that reads two ways is asked about", async (page) => {
  await load(page, [estate]);
  await visit(page, "leavers");
  await page.getByText("it is unknown who has left").waitFor();
  const login = (await readFile(`${estate}/users.csv`, "utf8")).match(/[\w.]+@[\w.]+/)[0];
  await load(page, await written({ "hr.csv": `Leavers\n\nWork Email;Termination Date\n${login.toUpperCase()};03/04/2026\n` }));
  await page.getByRole("button", { name: "4 March 2026" }).click();
  await page.getByText("Dates are read month first").waitFor();
  await settled(page);
  assert.deepEqual((await listed(page))[0].slice(0, 3), [login, "Left", "2026-03-04"]);
});

task("a roster dropped on the demo replaces its roster, and exports replace the demo", async (page) => {
  await openDemo(page);
  await visit(page, "leavers");
  await load(page, await written({ "left.csv": "email,last day\nana@example.com,2026-01-31\n" }));
  assert.deepEqual((await listed(page))[0].slice(0, 2), ["ana@example.com", "Left"]);
  await load(page, [estate]);
  await page.getByText("9 files").waitFor();
});

task("a review does not stay open over another estate, where it would go into a pack", async (page) => {
  await openDemo(page);
  await startReview(page);
  await load(page, [estate]);
  await visit(page, "evidence");
  await page.getByRole("link", { name: "no review" }).waitFor();
});
