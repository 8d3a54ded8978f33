// Finding things in a graph's picture.

/** The card with this full name, or whose name ends in it after a dot. */
export function card(page, name) {
  const pattern = name instanceof RegExp ? name : new RegExp(`(^|\\.)${name.replaceAll(".", "\\.")}$`);
  return page.locator(".node").filter({ has: page.locator(":scope > title", { hasText: pattern }) });
}

export const titles = (page) => page.locator(".node .title").allTextContents();
