// Chromium, and a static server for the built site. The benchmark uses these too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

export const root = path.resolve(import.meta.dirname, "../../..");
export const dist = path.join(root, "dist");
export const grantmap = process.env.GRANTMAP ?? path.join(root, "target/release/grantmap");

const types = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The first of these programs to be found on PATH. */
export function onPath(names) {
  return (process.env.PATH ?? "").split(path.delimiter).flatMap((dir) => names.map((name) => path.join(dir, name))).find(isExecutable);
}

/** Starts the browser that CHROMIUM names, or else the first Chromium on PATH. */
export function launch(args = []) {
  const executablePath = process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]);
  if (!executablePath) throw new Error("No chromium on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update", ...args],
    ignoreDefaultArgs: ["--hide-scrollbars"],
  });
}

/** Serves a folder on a free local port, under `base` only, as any static host would. */
export async function serve(folder = dist, base = "/") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const file = path.join(folder, pathname.slice(base.length) || "index.html");
    const found = pathname.startsWith(base) && (await stat(file).catch(() => undefined));
    if (!found || !found.isFile()) return response.writeHead(404).end();
    const type = types[path.extname(file)] ?? "application/octet-stream";
    createReadStream(file).pipe(response.writeHead(200, { "content-type": type, "content-length": found.size }));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Runs `grantmap serve` with the stand-in workspace until the test ends, and gives its address. */
export async function serveWithProxy(test) {
  const server = spawn(grantmap, ["serve", "--demo", "--port", "0"], { env: {}, stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => server.kill());
  return String(await once(server.stdout, "data")).trim();
}

/** Drags files or folders from disk onto the page. The events are the browser's own, as if a person had done it. */
export async function drop(page, files) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: files.map((file) => path.resolve(file)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await devtools.detach();
}
