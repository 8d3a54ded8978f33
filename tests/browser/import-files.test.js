import assert from "node:assert/strict";
import path from "node:path";

import { downloaded, estate, filesIn, listed, load, loading, matrix, task, visit, written } from "./support/app.js";
import { drop } from "./support/site.js";

const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
const grants = "grantee,table_catalog,table_schema,table_name,privilege_type";

task("picked files are listed with what they were taken for, and one can be removed", async (page) => {
  await loading(page, async () => page.getByLabel("Choose files").setInputFiles(await filesIn(estate)));
  await visit(page, "import");
  await page.getByRole("row", { name: /table_privileges\.csv.* Table privileges 66 0/ }).waitFor();
  await loading(page, () => click(page, "Remove users.csv"));
  assert.equal(await page.getByRole("row", { name: /\.csv/ }).count(), 8);
});

task("a pasted table is added to what is loaded", async (page) => {
  await load(page, [estate]);
  const table = `${grants}\nnew@example.com,events_0,silver_0,rates_0,SELECT`.replaceAll(",", "\t");
  await page.evaluate((text) => navigator.clipboard.writeText(text), table);
  await loading(page, () => page.keyboard.press("ControlOrMeta+v"));
  await visit(page, "principal", { name: "new@example.com", tab: "grants" });
  assert.match((await listed(page))[0].join("|"), /SELECT\|events_0\.silver_0\.rates_0\|.*Pasted text 1, row 2$/);
  await page.getByText("10 files").waitFor();
}, { permissions: ["clipboard-read", "clipboard-write"] });

task("an unknown table loads once its columns are mapped", async (page) => {
  await drop(page, await written({ "zespoly.csv": "druzyna,osoba\nkadry,ola@example.com\n" }));
  await click(page, "Map columns");
  await page.getByLabel("This table lists").selectOption("group_members");
  const [group, member] = await page.locator("dialog select[required]").all().then((all) => all.slice(1));
  await group.selectOption("druzyna");
  await member.selectOption("osoba");
  await loading(page, () => click(page, "Load"));
  await visit(page, "principal", { name: "kadry", tab: "members" });
  assert.equal((await listed(page))[0][0], "ola@example.com");
});

task("a file that does not name its object is asked about", async (page) => {
  await load(page, [estate]);
  await load(page, await written({ "grants.csv": "grantee,privilege_type\nnew@example.com,SELECT\n" }));
  await page.getByLabel("Full name for grants.csv").fill("events_0.silver_0.rates_0");
  await loading(page, () => click(page, "Answer"));
  assert.equal(await page.getByRole("heading", { name: "Questions" }).count(), 0);
  await visit(page, "principal", { name: "new@example.com", tab: "grants" });
  assert.equal((await listed(page))[0][2], "events_0.silver_0.rates_0");
});

task("sources that disagree are shown side by side", async (page) => {
  await load(page, [estate, ...(await written({ "owners.csv": "catalog_name,catalog_owner\nevents_0,user1@example.com\n" }))]);
  await page.getByRole("link", { name: "1 to check" }).click();
  const row = await page.getByRole("row", { name: /^events_0/ }).innerText();
  assert.match(row, /rates-team-2\s+estate\/catalogs\.csv, row 2/);
  assert.match(row, /user1@example\.com\s+owners\.csv, row 2/);
});

task("a saved snapshot opens to the same matrix", async (page) => {
  await load(page, [estate]);
  const cells = await matrix(page);
  await visit(page, "import");
  const saved = await downloaded(page, "Save snapshot");
  assert.equal(path.basename(saved), "snapshot.grantmap.json.gz");
  await click(page, "Start over");
  await load(page, [saved]);
  assert.deepEqual(await matrix(page), cells);
});

task("a reload offers a snapshot only between keep and forget", async (page) => {
  const isOffered = async () => {
    await page.reload();
    await page.locator('.welcome [aria-busy="false"]').waitFor({ state: "attached" });
    return page.getByRole("button", { name: "Open again" }).isVisible();
  };
  await load(page, [estate]);
  const cells = await matrix(page);
  assert.equal(await isOffered(), false);

  await load(page, [estate]);
  await visit(page, "import");
  await click(page, "Keep in this browser");
  await page.getByRole("button", { name: "Forget" }).waitFor();
  await visit(page, "matrix");
  assert.equal(await isOffered(), true);
  await loading(page, () => click(page, "Open again"));
  assert.deepEqual(await matrix(page), cells);

  await visit(page, "import");
  await click(page, "Forget");
  await page.getByText("Forgotten.").waitFor();
  assert.equal(await isOffered(), false);
});
