// The steps of a review that several tests share.
import { listed, settled, visit } from "./app.js";

export const AUDITOR = "ingrid.larsen@example.com";

export const items = (page) => page.getByRole("table", { name: "Items to review" });

export async function startReview(page, { by = AUDITOR, scope = "" } = {}) {
  await visit(page, "review");
  await page.getByLabel("Your name or email").fill(by);
  await page.getByLabel("Scope").fill(scope);
  await page.getByRole("button", { name: "Start the review" }).click();
  await items(page).getByRole("checkbox").first().waitFor();
}

/** Lists the items that fit the words, and gives each one's cells. */
export async function find(page, words) {
  await page.getByRole("searchbox", { name: "Filter items" }).fill(words);
  return listed(page);
}

/** Decides the first item that fits the words, by keyboard, and waits for the outcome. */
export async function decide(page, words, key, reason = "", ticket = "") {
  await find(page, words);
  await page.getByLabel("Reason", { exact: true }).fill(reason);
  await page.getByLabel("Ticket", { exact: true }).fill(ticket);
  await items(page).press(key);
  await settled(page);
}

export const outcome = (page, text) => page.getByRole("region", { name: "The chosen item" }).getByRole("status").filter({ hasText: text }).waitFor();

export const progress = (page, count) => page.getByText(new RegExp(`^${count} of \\d+ decided`)).first().waitFor();

export async function openTab(page, name) {
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name }).click();
  await settled(page);
}

export async function signOff(page) {
  await openTab(page, "Sign-off");
  await page.getByRole("checkbox", { name: "I understand" }).check();
  await page.getByRole("button", { name: "Sign off and lock" }).click();
}
