import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { downloaded, estate, listed, load, openDemo, panel, settled, task, visit, written } from "./support/app.js";
import { drop, grantmap } from "./support/site.js";
import { unzip } from "./support/zip.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const card = (page, title) => page.locator(".card").filter({ has: page.getByRole("heading", { name: title, exact: true }) });

async function download(page, scope) {
  await visit(page, "evidence");
  await page.getByLabel("Scope").fill(scope);
  const zip = await downloaded(page, "Download the pack");
  return { zip, files: unzip(await readFile(zip)) };
}

async function withQuarterAndReview(page) {
  await openDemo(page);
  await visit(page, "changes", { earlier: "demo" });
  await page.getByText("Compared with").waitFor();
  await visit(page, "review");
  await page.getByRole("button", { name: "Open last quarter's review" }).click();
  await page.getByText("Signed off").first().waitFor();
}

task("A-1: the demo says who collected it, with what rights, when, from which files, and what is missing", async (page) => {
  await openDemo(page);
  await page.getByRole("link", { name: "Evidence" }).click();
  assert.match(await card(page, "Completeness").innerText(), /priya\.raman@example\.com[^]*account admin[^]*2026-12-31 06:00:00 UTC/);
  assert.match(await card(page, "Inputs").getByRole("row", { name: "table_privileges.csv" }).innerText(), /Table privileges\s+\d+\s+0\s.*\s[0-9a-f]{64}/);
  assert.match(await card(page, "Not read, or not in full").innerText(), /Not supplied/);
});

task("A-1: each dropped file has its own hash, and an unrecorded collector is not made up", async (page) => {
  await load(page, [estate]);
  await visit(page, "evidence");
  const users = await readFile(path.join(estate, "users.csv"));
  const cells = await card(page, "Inputs").getByRole("row", { name: "users.csv" }).getByRole("cell").allInnerTexts();
  assert.deepEqual([cells[2], cells[5]], [String(users.toString().trimEnd().split("\n").length - 1), sha256(users)]);
  assert.match(await card(page, "Completeness").innerText(), /Collected by\s+Not recorded/);
  await page.getByLabel("Collected by").fill("Ana");
  await page.keyboard.press("Tab");
  await card(page, "Completeness").getByText("Ana (as stated").waitFor();
});

task("A-8: the pack has a workbook and a report with scope, filters, exclusions and counts, and passes both checks", async (page) => {
  await withQuarterAndReview(page);
  const { zip, files } = await download(page, "shop.gold");
  const hash = sha256(files["manifest.sha256"]);
  await page.getByText(hash).waitFor();

  const workbook = unzip(files["review.xlsx"]);
  for (const name of ["Summary", "Completeness", "Access", "Privileged", "Findings", "Changes", "Decisions"]) {
    assert.ok(workbook["xl/workbook.xml"].includes(`<sheet name="${name}"`), name);
  }
  for (const [, sheet] of Object.entries(workbook).filter(([name]) => name.startsWith("xl/worksheets/"))) {
    assert.match(sheet.toString(), /state="frozen"[^]*<autoFilter/);
  }
  const report = await page.context().newPage();
  await report.setContent(files["report.html"].toString());
  assert.match(await report.getByRole("main").innerText(), /shop\.gold[^]*\d+ tables or views[^]*Filters[^]*Exclusions[^]*Coverage[^]*Findings[^]*Signed off\s+By /);

  await page.bringToFront();
  await drop(page, [zip]);
  await page.getByText("The pack passed every check.").waitFor();
  assert.match(execFileSync(grantmap, ["verify", zip, "--hash", hash], { encoding: "utf8", stdio: "pipe" }), /^(ok .*\n)+\n/);
});

task("a pack that was changed fails its check, with nothing else loaded", async (page) => {
  const folder = path.dirname((await written({ ".keep": "" }))[0]);
  execFileSync(grantmap, ["report", "--from", estate, "-o", folder], { stdio: "pipe" });
  await drop(page, [folder]);
  await page.getByText("The pack passed every check.").waitFor();
  await page.getByLabel("The manifest's hash, as it was kept").fill("0".repeat(64));
  await page.keyboard.press("Enter");
  await page.getByText("not the pack whose hash was kept").waitFor();
  await writeFile(path.join(folder, "report.html"), "All is well");
  await drop(page, [folder]);
  await page.getByText("report.html has the hash in the manifest: it was changed").waitFor();
});

task("review.html opens from disk, answers as the app does, is read-only, asks for nothing and stores nothing", async (page) => {
  await withQuarterAndReview(page);
  const readers = async (page) => {
    await visit(page, "object", { name: "shop.silver.customers" });
    return (await listed(page)).map((row) => row.slice(0, -1));
  };
  const expected = await readers(page);
  const { files } = await download(page, "shop.silver");
  const [file] = await written({ "review.html": files["review.html"] });

  const context = await page.context().browser().newContext({ offline: true, viewport: page.viewportSize() });
  const [url, faults] = [pathToFileURL(file).href, []];
  context.on("request", (request) => request.url().startsWith(url) || request.url().startsWith("blob:") || faults.push(request.url()));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  const pack = await context.newPage();
  await pack.goto(`${url}#/?demo=1`);
  await pack.getByRole("grid").waitFor();
  await pack.getByRole("gridcell").first().click();
  await panel(pack).waitFor();
  assert.ok(expected.length > 5);
  assert.deepEqual(await readers(pack), expected);
  await visit(pack, "graph", { object: "shop.silver.customers" });
  await pack.getByRole("button", { name: "PNG" }).waitFor();
  await visit(pack, "changes");
  await pack.getByText("Compared with").waitFor();
  await visit(pack, "review");
  await pack.getByText("Signed off").first().waitFor();

  const links = await pack.getByRole("navigation", { name: "Pages" }).getByRole("link").all();
  for (const link of links) {
    await link.click();
    await settled(pack);
    assert.equal(await pack.locator("input[type=file]").count(), 0, await link.innerText());
    assert.doesNotMatch(await pack.locator("body").innerText(), /bank_accounts|shop\.gold|win_back|Connect|What if/);
  }
  await pack.getByRole("button", { name: "Switch between light and dark" }).click();
  await pack.getByText("Read-only pack of shop.silver").waitFor();
  assert.deepEqual(await pack.evaluate(async () => [localStorage.length, sessionStorage.length, await indexedDB.databases()]), [0, 0, []]);
  assert.deepEqual(faults, []);
  await context.close();
});
