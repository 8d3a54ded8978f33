// What the page does ahead of the first drop must never show.
import assert from "node:assert/strict";

import { estate, load, matrix, task, visit, written } from "./support/app.js";
import { drop } from "./support/site.js";

const marks = (page) => page.evaluate(() => performance.getEntriesByType("mark").map((mark) => mark.name));
const rehearsed = (page) => page.waitForFunction(() => performance.getEntriesByName("grantmap:rehearsed").length > 0);

async function assertOnlyTheFirstScreen(page) {
  await page.locator(".matrix").waitFor({ state: "attached" });
  assert.equal(await page.title(), "Grantmap");
  assert.match(await page.getByRole("main").innerText(), /Drop files or folders here/);
  assert.equal(await page.getByRole("navigation").or(page.getByRole("grid")).count(), 0);
  assert.equal(await page.locator("[role=gridcell]").count(), 0);
}

task("the rehearsal leaves nothing of the demo", async (page) => {
  await rehearsed(page);
  assert.deepEqual(await marks(page), ["grantmap:started", "grantmap:rehearsed"]);
  assert.doesNotMatch(await page.content(), /Larkspur/);
  await assertOnlyTheFirstScreen(page);

  await load(page, await written({ "grants.csv": "grantee,table_catalog,table_schema,table_name,privilege_type\nnew@example.com,a,b,c,SELECT\n" }));
  assert.deepEqual(Object.keys((await matrix(page))["new@example.com"]), ["a", "a.b", "a.b.c"]);
  assert.equal(await page.title(), "Matrix · Grantmap");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "MAIN");
});

task("the mark that the benchmark reads comes after the cells", async (page) => {
  await rehearsed(page);
  await page.evaluate(() => {
    const mark = performance.mark.bind(performance);
    performance.mark = (name) => {
      if (name === "grantmap:matrix") globalThis.cellsAtMark ??= document.querySelectorAll("[role=gridcell][aria-label]").length;
      return mark(name);
    };
  });
  await load(page, [estate]);
  assert.equal(await page.evaluate(() => globalThis.cellsAtMark), await page.getByRole("gridcell").count());
});

task("starting over takes the cells away", async (page) => {
  await load(page, [estate]);
  await visit(page, "import");
  await page.getByRole("button", { name: "Start over" }).click();
  await assertOnlyTheFirstScreen(page);
});

task("an engine that fails while a drop waits behind the rehearsal is reported", async (page) => {
  const arrival = Promise.withResolvers();
  await page.context().route("**/worker-wasm.bin", (route) => arrival.promise.then(() => route.fulfill({ body: "cut off" })));
  const asked = page.waitForRequest("**/worker-wasm.bin");
  await page.reload();
  await asked;
  await drop(page, [estate]);
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  arrival.resolve();
  assert.match(await page.getByRole("alert").innerText(), /Nothing was loaded[^]*could not be fetched or started/);
  await assertOnlyTheFirstScreen(page);
});
