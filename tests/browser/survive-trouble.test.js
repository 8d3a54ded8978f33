import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { csvRows, downloaded, estate, listed, load, loading, matrix, panel, settled, task, visit, written } from "./support/app.js";
import { drop } from "./support/site.js";

const grants = "grantee,table_catalog,table_schema,table_name,privilege_type";

/** Whether the worker still gives these cells, and not merely the screen. */
async function assertStillLoaded(page, cells) {
  await visit(page, "data");
  await visit(page, "matrix");
  assert.deepEqual(await matrix(page), cells);
}

task("a bad file is named, what was loaded stays, and the rest can be loaded", async (page) => {
  await load(page, [estate]);
  const cells = await matrix(page);
  const good = `${grants}\nnew@example.com,a,b,c,SELECT\n`;
  const files = await written({ "cut.csv.gz": gzipSync(good).subarray(0, -12), "good.csv": good });
  await drop(page, files);
  assert.match(await page.getByRole("dialog").innerText(), /still here[^]*cut\.csv\.gz[^]*truncated/);
  await page.keyboard.press("Escape");
  await assertStillLoaded(page, cells);

  await drop(page, files);
  await loading(page, () => page.getByRole("button", { name: "Load the rest" }).click());
  assert.ok("new@example.com" in (await matrix(page)));
});

task("a load can be cancelled", async (page) => {
  await load(page, [estate]);
  const cells = await matrix(page);
  // The next worker never arrives, so the load lasts until it is cancelled.
  await page.context().route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await drop(page, await written({ "more.csv": `${grants}\nnew@example.com,a,b,c,SELECT\n` }));
  await page.getByRole("button", { name: "Cancel" }).click();
  await assertStillLoaded(page, cells);
});

task("running out of memory is reported, and what was loaded stays", async (page) => {
  await load(page, [estate]);
  const cells = await matrix(page);
  const rows = Array.from({ length: 6000 }, (_, at) => `c,s,t${at},a,0,int,${String(at).padEnd(8000, "x")}`);
  const header = "table_catalog,table_schema,table_name,column_name,ordinal_position,full_data_type,comment";
  await drop(page, await written({ "big.csv": [header, ...rows].join("\n") }));
  assert.match(await page.getByRole("alert").innerText(), /still here[^]*ran out of memory/);
  await assertStillLoaded(page, cells);
}, { browserArgs: ["--js-flags=--wasm-max-mem-pages=512"] });

task("a crashed worker is reported and replaced", async (page) => {
  await load(page, [estate]);
  const cells = await matrix(page);
  const [worker] = page.workers();
  await worker.evaluate(() => {
    self.onmessage = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await loading(page, () => visit(page, "principals"));
  await page.getByRole("alert").filter({ hasText: "Starting again from the same files" }).waitFor();
  await assertStillLoaded(page, cells);
});

task("markup and formulas in names stay text", async (page) => {
  const [who, table] = ["=<img src=x onerror=alert(1)>&#/?", "<b>t</b>&name=x"];
  await load(page, await written({ "<i>.csv": `${grants}\n${who},c,s,${table},SELECT\n` }));
  assert.match((await matrix(page))[who][`c.s.${table}`], /^unknown/);
  const [row] = await csvRows(await downloaded(page, "Export CSV")).then((rows) => rows.filter((it) => it.principal.includes("img")));
  assert.equal(row.principal, `'${who}`);

  await page.getByRole("link", { name: who }).click();
  await page.getByRole("heading", { name: who }).waitFor();
  assert.equal((await listed(page))[0][0], `c.s.${table}`);
  await page.locator("a.why").first().click();
  await settled(page);
  assert.ok((await panel(page).textContent()).includes("<i>.csv"));
  assert.equal(await page.locator("body :is(img, b, i)").count(), 0);
});
