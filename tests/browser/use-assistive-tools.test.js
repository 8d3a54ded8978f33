import assert from "node:assert/strict";

import axe from "axe-core";

import { openDemo, settled, task, visit, written } from "./support/app.js";
import { decide, openTab, startReview } from "./support/review.js";
import { drop } from "./support/site.js";

const cell = { who: "ana@example.com", on: "hive_metastore.old_shop.customers" };
const views = [
  ["matrix", { ...cell, tree: "2", data: "old_shop" }],
  ["matrix", { ...cell, on: "finance" }],
  ["principal", { name: "ana@example.com" }],
  ["principal", { name: "ana@example.com", tab: "compare", with: "accounting" }],
  ["object", { name: "shop.silver.customers", tab: "columns" }],
  ["coverage"],
  ["graph", { object: "shop.silver.customers" }],
  ["graph", { principal: "ana@example.com", list: "1" }],
  ["sensitive", { table: "shop.silver.customers", column: "email" }],
  ["sensitive", { tab: "view-as", principal: "ana@example.com", object: "shop.gold" }],
];

for (const colorScheme of ["light", "dark"]) {
  task(`no screen has a serious accessibility fault in ${colorScheme}`, async (page) => {
    const faults = [];
    const audit = async (screen) => {
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      faults.push(...serious.map(({ id, nodes }) => `${screen}: ${id} at ${nodes[0].html.slice(0, 160)}`));
    };
    await page.evaluate(axe.source);
    await audit("welcome");
    await openDemo(page);
    const links = await page.getByRole("navigation", { name: "Pages" }).getByRole("link").evaluateAll((all) => all.map((a) => a.hash.slice(2)));
    for (const [slug, params] of [...links.map((slug) => [slug]), ...views]) {
      await visit(page, slug, params);
      await audit(slug);
    }
    await startReview(page);
    await decide(page, "yui.tanaka sales_daily", "r", "Not needed");
    for (const tab of ["Items", "Reviewers", "Sign-off", "Revocations", "Follow-up", "Log"]) {
      await openTab(page, tab);
      await audit(tab);
    }
    await page.getByRole("button", { name: "Present", exact: true }).click();
    await page.keyboard.type("A note\n");
    await audit("pins");
    await page.getByRole("button", { name: "Start presenting" }).click();
    await settled(page);
    await audit("presenting");
    await page.getByRole("button", { name: "Stop presenting" }).click();
    await page.getByRole("combobox", { name: "Search" }).fill("email");
    await settled(page);
    await audit("search");
    await drop(page, await written({ "odd.csv": "wer,was\na,b\n" }));
    await page.getByRole("dialog").waitFor();
    await audit("rejection");
    await page.getByRole("button", { name: "Map columns" }).click();
    await audit("mapping");
    assert.deepEqual(faults, []);
  }, { colorScheme, viewport: { width: 1280, height: 720 } });
}
