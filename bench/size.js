// The bytes that a first visit costs, counted on the wire between the browser and the host.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { launch, serve } from "../tests/browser/support/site.js";
import { built } from "./estate.js";
import { markdownTable, megabytes } from "./measure.js";
import { dropEstate } from "./page.js";
import { record } from "./targets.js";

/** @typedef {{url: string, close(): void}} Host */

/** @returns {Promise<Host>} */
async function grantmapServe() {
  const server = spawn(built("grantmap"), ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  return { url: String(await once(server.stdout, "data")).trim(), close: () => server.kill() };
}

/**
 * Stands before a host and counts the bodies that it sends, those for the service worker too.
 * @param {Host} host @param {boolean} gzipsText
 */
async function meter(host, gzipsText) {
  /** @type {{bytes: number, startedAt: number}[]} */
  const sent = [];
  const server = createServer(async (request, response) => {
    const startedAt = Date.now();
    const asked = { headers: { "accept-encoding": request.headers["accept-encoding"] ?? "" } };
    const [reply] = await once(get(new URL(request.url ?? "/", host.url), asked), "response");
    const isPacked = gzipsText && /^text\/|javascript|svg/.test(reply.headers["content-type"]);
    const whole = await buffer(reply);
    const body = isPacked ? gzipSync(whole) : whole;
    // Like real static hosts, it answers a repeated request for an unchanged file with no body.
    const isRepeat = request.headers["if-none-match"] !== undefined;
    const headers = { ...reply.headers, etag: '"1"' };
    delete headers["content-length"];
    sent.push({ bytes: isRepeat ? 0 : body.length, startedAt });
    if (isRepeat) return response.writeHead(304).end();
    response.writeHead(reply.statusCode, isPacked ? { ...headers, "content-encoding": "gzip" } : headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    /** @param {number} time */
    before: (time) => sent.reduce((sum, it) => sum + (it.startedAt <= time ? it.bytes : 0), 0),
    close: () => server.close(),
  };
}

/** @param {Host} host @param {boolean} gzipsText @param {import("./estate.js").Estate} estate */
async function firstVisit(host, gzipsText, estate) {
  const [wire, browser] = await Promise.all([meter(host, gzipsText), launch()]);
  try {
    const page = await browser.newPage();
    await page.goto(wire.url);
    await dropEstate(page, estate);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const [shown, drawn] = await page.evaluate(() =>
      ["started", "matrix"].map((mark) => {
        return performance.timeOrigin + performance.getEntriesByName(`grantmap:${mark}`)[0].startTime;
      }),
    );
    return [shown, drawn, Infinity].map((time) => wire.before(time));
  } finally {
    await browser.close();
    wire.close();
    host.close();
  }
}

/** @param {import("./estate.js").Estate} estate */
export async function downloadSizes(estate) {
  const hosts = {
    "A static host that gzips text": await firstVisit(await serve(), true, estate),
    "A static host that gzips nothing": await firstVisit(await serve(), false, estate),
    "`grantmap serve`": await firstVisit(await grantmapServe(), false, estate),
  };
  record("download", estate, ...hosts["A static host that gzips text"]);
  return markdownTable(
    ["Fetched on a first visit", "Until the first page works", "Until the first matrix", "Until it works offline"],
    Object.entries(hosts).map(([host, bytes]) => [host, ...bytes.map(megabytes)]),
  );
}
