import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, readdir, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";

import { load, matrix, openDemo, samples } from "./support/app.js";
import { dist, launch, serve, serveWithProxy } from "./support/site.js";

const version = (await readdir(dist)).find((name) => name.startsWith("app-"));

async function newProfile(context) {
  const browser = await launch();
  context.after(() => browser.close());
  return browser.newContext();
}

/** A copy of the site on a host of its own, under a sub-path. */
async function hosted(context) {
  const folder = await mkdtemp(path.join(tmpdir(), "grantmap-"));
  await cp(dist, folder, { recursive: true });
  const site = await serve(folder, "/tools/grantmap/");
  context.after(() => Promise.all([site.close(), rm(folder, { recursive: true })]));
  return { ...site, folder };
}

/** Replaces the site, as a release would. */
async function publish(folder, next) {
  await rename(path.join(folder, version), path.join(folder, next));
  for (const file of ["index.html", "service-worker.js"].map((name) => path.join(folder, name))) {
    await writeFile(file, (await readFile(file, "utf8")).replaceAll(version, next));
  }
}

async function opened(profile, url) {
  const page = await profile.newPage();
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller && "grantmap" in globalThis);
  return page;
}

const versionsIn = (addresses) => [...new Set(addresses.flatMap((address) => address.match(/app-\w+/) ?? []))];
const versionsUsed = async (page) =>
  versionsIn(await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name)));

function kept(page) {
  return page.evaluate(async () => {
    const lists = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return lists.flat().map((request) => request.url);
  });
}

async function until(isTrue) {
  while (!(await isTrue())) await new Promise((done) => setTimeout(done, 50));
}

test("after one visit, the app works with its host gone", async (context) => {
  const [profile, site] = [await newProfile(context), await hosted(context)];
  await (await opened(profile, site.url)).close();
  site.close();

  const page = await opened(profile, `${site.url}?from=bookmark`);
  await openDemo(page);
  assert.ok(Object.keys(await matrix(page)).length > 0);
  await load(page, [path.join(samples, "formats/estate.xlsx")]);
  assert.ok(Object.keys(await matrix(page)).length > 0);
});

test("a new version shows on the next visit, and an open tab keeps to its own", { timeout: 120_000 }, async (context) => {
  const [profile, site] = [await newProfile(context), await hosted(context)];
  const old = await opened(profile, site.url);
  await publish(site.folder, "app-next");

  const fresh = await opened(profile, site.url);
  await openDemo(fresh);
  assert.deepEqual(await versionsUsed(fresh), ["app-next"]);
  await until(() => fresh.evaluate(async () => (await navigator.serviceWorker.ready).waiting !== null));
  site.close();
  await openDemo(old);
  await load(old, [path.join(samples, "formats/acls.parquet")]);
  assert.deepEqual(await versionsUsed(old), [version]);
  await old.reload();
  await openDemo(old);
  assert.deepEqual(await versionsUsed(old), ["app-next"]);

  // A page of the same host that is not the app's, to watch the old version go.
  const outside = await profile.newPage();
  await outside.route("**/outside", (route) => route.fulfill({ body: "" }));
  await outside.goto(new URL("/outside", site.url).href);
  await Promise.all([old.close(), fresh.close()]);
  await until(async () => versionsIn(await kept(outside)).length === 1);
  assert.deepEqual(versionsIn(await kept(outside)), ["app-next"]);
});

test("nothing that comes through the proxy is kept", async (context) => {
  const page = await opened(await newProfile(context), await serveWithProxy(context));
  await page.reload();
  await page.getByText("Metastore admin").waitFor();
  const others = (await kept(page)).map((address) => new URL(address).pathname).filter((name) => !name.startsWith("/app-"));
  assert.deepEqual(others, ["/index.html"]);
});
