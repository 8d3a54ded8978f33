// What the benchmark, which is type-checked, uses of site.js.
import type { Browser, Page } from "playwright-core";

export function launch(args?: string[]): Promise<Browser>;
export function serve(folder?: string, base?: string): Promise<{ url: string; close(): void }>;
export function drop(page: Page, files: string[]): Promise<void>;
