import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";

import { downloaded, loading, openDemo, panel, settled, task, visit } from "./support/app.js";
import { decide, progress, startReview } from "./support/review.js";

const NAMES = /ana@|Ana Silva|ingrid|larsen|owen|hughes|priya|mateo|lucja|Łucja|tanaka|田中|becker|jonas/i;
const bar = (page) => page.getByRole("region", { name: "Presentation" });

async function inDialog(page, action) {
  await page.getByRole("button", { name: "Present", exact: true }).click();
  await action(page.getByRole("dialog", { name: "Present" }));
  await page.keyboard.press("Escape");
}

const pin = (page, note) =>
  inDialog(page, async (dialog) => {
    await page.keyboard.type(`${note}\n`);
    await dialog.getByText(note).waitFor();
  });

async function switchPseudonyms(page) {
  await inDialog(page, (dialog) => loading(page, () => dialog.getByRole("switch").click()));
  await page.getByRole("main").waitFor();
  await settled(page);
}

task("pinned views outlast a reload, and the arrow keys step through them", async (page) => {
  await openDemo(page);
  await visit(page, "matrix", { who: "ana@example.com", on: "hive_metastore.old_shop.customers" });
  await pin(page, "A denial stops Ana Silva");
  await visit(page, "leavers");
  await pin(page, "<b>Leavers</b>");
  await page.reload();
  await page.getByRole("button", { name: "Present", exact: true }).click();
  await page.getByRole("button", { name: "Start presenting" }).click();
  await bar(page).getByText("A denial stops Ana Silva").waitFor();
  await panel(page).getByText("but is blocked").waitFor();
  assert.ok(await page.evaluate(() => document.fullscreenElement && document.querySelector("main").currentCSSZoom > 1));

  await page.keyboard.press("ArrowRight");
  await bar(page).getByText("<b>Leavers</b>").waitFor();
  await page.getByRole("heading", { name: "Leavers" }).waitFor();
  await loading(page, () => bar(page).getByRole("switch").click());
  await page.getByRole("main").waitFor();
  await page.keyboard.press("ArrowLeft");
  await bar(page).getByText(/^A denial stops \w+ \w+ \d{4}$/).waitFor();
  await panel(page).getByText("but is blocked").waitFor();
  assert.doesNotMatch((await page.content()) + decodeURIComponent(page.url()), NAMES);
  await page.keyboard.press("Escape");
  await page.getByRole("navigation", { name: "Pages" }).waitFor();
});

task("pseudonyms leave no name on any page or in an export, stay the same, and can be turned off", async (page) => {
  await openDemo(page);
  await visit(page, "changes", { earlier: "demo" });
  await page.getByText("Compared with").waitFor();
  await startReview(page);
  await decide(page, "owen leads", "r", "Ask Owen Hughes or priya.raman@example.com");
  await progress(page, 1);
  await visit(page, "principal", { name: "ana@example.com" });
  await switchPseudonyms(page);
  const pseudonym = await page.getByRole("heading", { level: 1 }).textContent();
  assert.match(pseudonym, /\d{4}/);

  const slugs = await page.getByRole("navigation", { name: "Pages" }).getByRole("link").evaluateAll((all) => all.map((a) => a.hash.slice(2)));
  const tabs = [["findings", "accepted"], ["findings", "privileged"], ["changes", "access"], ...["reviewers", "log", "revocations", "sign-off"].map((tab) => ["review", tab])];
  for (const [slug, tab = ""] of [...slugs.map((slug) => [slug]), ...tabs]) {
    await visit(page, slug, { tab });
    assert.doesNotMatch(await page.content(), NAMES, `${slug} ${tab}`);
  }
  const files = [await readFile(await downloaded(page, /^Export$/), "utf8")];
  assert.match(files[0], /"revoke"/);
  await visit(page, "leavers");
  files.push(await readFile(await downloaded(page, "Export CSV"), "utf8"));
  await visit(page, "import");
  files.push(gunzipSync(await readFile(await downloaded(page, "Save snapshot"))).toString());
  for (const text of files) assert.doesNotMatch(text, NAMES);

  await visit(page, "principal", { name: "ana@example.com" });
  await page.getByRole("heading", { name: pseudonym }).waitFor();
  await switchPseudonyms(page);
  await page.getByRole("heading", { name: /ana@example.com|Ana Silva/ }).waitFor();
  await switchPseudonyms(page);
  await page.getByRole("heading", { name: pseudonym }).waitFor();
});
