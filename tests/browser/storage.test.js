import assert from "node:assert/strict";

import { csvRows, downloaded, estate, filesIn, load, loading, openDemo, settled, task, visit, written } from "./support/app.js";

task("a location shows each way in, who has it, and what is safer", async (page) => {
  await openDemo(page);
  await visit(page, "storage");
  const ways = await csvRows(await downloaded(page, "Export CSV"));
  for (const kind of ["mount", "guarded_mount", "external_table", "cluster_credential", "session_credential"]) {
    assert.ok(ways.some((way) => way.way === kind && Number(way.allowed) > 0), kind);
  }
  await page.getByRole("link", { name: "abfss://archive@larkspurlake.dfs.core.windows.net" }).click();
  await settled(page);
  assert.match(await page.locator("main").innerText(), /legacy-reports is not bound by table ACLs[^]*Safer: Unmount it/);
});

task("saying what a secret scope holds turns unknown into an answer", async (page) => {
  const extra = await written({
    "external.csv": "table_catalog,table_schema,table_name,table_type,table_owner,storage_path\nevents_0,silver_0,lake,EXTERNAL,user1@example.com,s3://lake/events\n",
    "scopes.csv": "scope,principal,permission\netl,user7@example.com,READ\n",
  });
  await load(page, [...(await filesIn(estate)), ...extra]);
  const cell = { who: "user7@example.com", on: "events_0.silver_0.lake", can: "read" };
  await visit(page, "storage", { tab: "identities", ...cell });
  await page.getByText(/It is unknown whether .* through its files/).waitFor();

  assert.equal(await page.getByLabel("Secret scope, row 1").inputValue(), "etl");
  await page.getByLabel("Identity, row 1").fill("loader");
  await page.getByLabel("Location, row 1").fill("s3a://lake");
  await loading(page, () => page.getByRole("button", { name: "Apply" }).click());
  await page.getByText(/^user7@example.com can read .* through its files/).waitFor();
});
