// The main flows in stock Firefox, which Playwright cannot drive. `./x test firefox` runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

import { dist, grantmap, onPath, root, serve } from "./support/site.js";

const LIMIT = { timeout: 120_000 };
const ALLOWED = '[role=gridcell][aria-label*="allowed"]';
const estate = path.join(root, "tests/samples/estate");

let browser, scratch;
before(async () => {
  scratch = await mkdtemp(path.join(tmpdir(), "grantmap-"));
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]),
    defaultViewport: { width: 1440, height: 900 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": scratch, "browser.download.alwaysOpenPanel": false },
  });
});
after(async () => {
  await browser.close();
  await rm(scratch, { recursive: true });
});

const press = (page, words) => page.locator(`::-p-xpath(//*[self::a or self::button][normalize-space() = "${words}"])`).click();
const shows = (page, selector, text) =>
  page.waitForFunction((selector, text) => document.querySelector(selector)?.textContent.includes(text), {}, selector, text);

/** Presses a button, and gives the bytes of the file that it downloads. */
async function downloaded(page, button, ending) {
  await press(page, button);
  for (;;) {
    const names = await readdir(scratch);
    const name = names.some((name) => name.endsWith(".part")) ? undefined : names.find((name) => name.endsWith(ending));
    const bytes = name && (await readFile(path.join(scratch, name)));
    if (bytes?.length) return rm(path.join(scratch, name)).then(() => bytes);
    await new Promise((done) => setTimeout(done, 50));
  }
}

/** Firefox lets no tool drag files from disk, so the page is sent a drop event that holds them. */
async function drop(page, folder) {
  const files = await Promise.all((await readdir(folder)).map(async (name) => [name, await readFile(path.join(folder, name), "utf8")]));
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

async function mainFlows(url) {
  const [page, faults] = [await browser.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(url);
  await press(page, "Open the demo");
  await page.locator(ALLOWED).click();
  await shows(page, "aside", "read");

  await page.evaluate(() => (location.hash = "#/overview?who=ana@example.com&on=shop.gold.sales_daily"));
  await shows(page, "aside", "ana@example.com can read shop.gold.sales_daily");
  await press(page, "Show as a graph");
  await shows(page, "#picture", "analysts");
  assert.match(String(await downloaded(page, "SVG", ".svg")), /^<svg[^]*sales_daily/);
  assert.equal((await downloaded(page, "PNG", ".png")).toString("latin1", 1, 4), "PNG");

  await drop(page, estate);
  await shows(page, "body", "Loaded 9 sources");
  await press(page, "Matrix");
  await page.waitForSelector(ALLOWED);
  assert.match(String(await downloaded(page, "Export CSV", ".csv")), /^\uFEFFprincipal,[^]*,allowed,/);
  assert.deepEqual(faults, []);
  return page;
}

test("the main flows work on a static host, and the demo opens once that is gone", LIMIT, async (context) => {
  const site = await serve(dist, "/tools/grantmap/");
  context.after(site.close);
  const page = await mainFlows(site.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await page.goto(site.url);
  await press(page, "Open the demo");
  await page.waitForSelector("[role=gridcell]");
});

test("the main flows work in the single file", LIMIT, async () => {
  const file = path.join(scratch, "grantmap.html");
  execFileSync(grantmap, ["bundle", "-o", file]);
  await mainFlows(pathToFileURL(file).href);
});
