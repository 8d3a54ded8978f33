// What a released version put in the browser's storage must open in every later one. Add cases; change none.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";

import { listed, loading, openDemo, task, visit } from "./support/app.js";
import { openTab } from "./support/review.js";
import { root } from "./support/site.js";

const fixture = (name) => readFile(path.join(root, name), "utf8");

/** Stores `{key: text}`, each text as a file if `asFile`. */
const store = (page, database, name, records, asFile) =>
  page.evaluate(
    ([database, name, records, asFile]) =>
      new Promise((done) => {
        const request = indexedDB.open(database, 1);
        request.onupgradeneeded = () => request.result.createObjectStore(name);
        request.onsuccess = () => {
          const transaction = request.result.transaction(name, "readwrite");
          for (const [key, text] of Object.entries(records)) transaction.objectStore(name).put(asFile ? new File([text], "kept.json") : text, key);
          transaction.oncomplete = () => done();
        };
      }),
    [database, name, records, asFile],
  );

task("a snapshot that was kept in version 1 opens", async (page) => {
  await store(page, "grantmap-kept", "snapshots", { last: await fixture("crates/model/tests/fixtures/snapshot-v1.json") }, true);
  await page.reload();
  await loading(page, () => page.getByRole("button", { name: "Open again" }).click());
  await visit(page, "principals");
  assert.ok((await listed(page)).length > 1);
});

task("a review and pins that were stored in version 1 open", async (page) => {
  const review = JSON.parse(await fixture("crates/testkit/tests/fixtures/v1.review.json"));
  const part = (entries) => JSON.stringify({ ...review, started: { ...review.started, id: "r" }, entries });
  const parts = review.entries.map((entry, at) => [`r/${at}`, part([entry])]);
  await store(page, "grantmap-reviews", "records", Object.fromEntries([["r/heading", part([])], ...parts]), false);
  await page.evaluate(() => localStorage.setItem("grantmap-pins", '{"version":1,"pins":[{"address":"#/leavers","note":"Kept note"}]}'));
  await openDemo(page);
  await visit(page, "review");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await openTab(page, "Log");
  assert.equal((await listed(page)).length, review.entries.length);
  await page.getByRole("button", { name: "Present", exact: true }).click();
  await page.getByRole("dialog").getByText("Kept note").waitFor();
});
