// The page, beside DuckDB-WASM in the same Chromium.
import { cpSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { drop, launch, serve } from "../tests/browser/support/site.js";
import { filesIn, loadSql, readersSql, root, scratch, subjectsIn } from "./estate.js";
import { advantage, duration, inTurn, markdownTable, median, megabytes, requireSame } from "./measure.js";
import { record } from "./targets.js";
import { REQUESTS, SCREENFUL } from "./workloads.js";

/** @typedef {import("./estate.js").Estate} Estate */
/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{load: number, undrawn: number, memory: number, data: number, whoCan: number, whoCanAgain: number, whatCan: number, search: number}} Figures */
/** @typedef {Figures & {readers: string[]}} Run */

const RUN_LIMIT_MS = 300_000;
/** Between a rehearsal and the load. */
const IDLE_MS = 500;
/** About as many as Grantmap's rehearsal asks. */
const REHEARSED_QUESTIONS = 100;
/** Between a load and the first question. Without it DuckDB answers more slowly. */
const SETTLE_MS = 1000;

/** @type {[string, keyof Figures, (value: number) => string][]} */
const MEASURES = [
  ["Drop to usable matrix", "load", duration],
  ["The same, before any drawing", "undrawn", duration],
  ["Memory after load", "memory", megabytes],
  ["The same, against DuckDB's tables alone", "data", megabytes],
  ["Who can", "whoCan", duration],
  ["The same, asked again", "whoCanAgain", duration],
  ["What can", "whatCan", duration],
  ["Column search", "search", duration],
];

/**
 * Opens a site in a browser of its own, so that no run inherits another's memory.
 * @template T
 * @param {string} folder
 * @param {(page: Page) => Promise<T>} visit
 */
export async function withPage(folder, visit) {
  const [site, browser] = await Promise.all([serve(folder), launch()]);
  try {
    const page = await browser.newPage();
    /** @type {Promise<never>} */
    const failure = new Promise((_, reject) => {
      page.on("pageerror", reject).on("crash", () => reject(new Error("the page crashed")));
      setTimeout(() => reject(new Error("the page took too long")), RUN_LIMIT_MS).unref();
    });
    return await Promise.race([failure, page.goto(site.url).then(() => visit(page))]);
  } finally {
    await browser.close();
    site.close();
  }
}

/** @param {Page} page @param {Estate} estate @returns {Promise<number>} the time from the drop to the matrix */
export async function dropEstate(page, estate) {
  await page.waitForFunction(() => performance.getEntriesByName("grantmap:rehearsed").length > 0);
  await page.waitForTimeout(IDLE_MS);
  await drop(page, filesIn(estate.folder));
  const drawn = () => performance.getEntriesByName("grantmap:matrix").length > 0;
  await page.waitForFunction(drawn, undefined, { timeout: 0, polling: 200 });
  return page.evaluate(() => performance.measure("load", "grantmap:drop", "grantmap:matrix").duration);
}

/**
 * A long job is asked for again until it is done, as the page does.
 * @param {Page} page
 * @param {string} name
 * @param {object[]} bodies
 * @returns {Promise<number>} the mean time to an answer
 */
export function timeRequests(page, name, bodies) {
  return page.evaluate(
    async ({ name, bodies }) => {
      const start = performance.now();
      for (const body of bodies) while ((await globalThis.grantmap.ask(name, body))?.Working !== undefined);
      return (performance.now() - start) / bodies.length;
    },
    { name, bodies },
  );
}

/** @param {Page} page @param {string[]} queries @returns {Promise<number>} the mean round trip */
function timeQueries(page, queries) {
  return page.evaluate(async (queries) => {
    const start = performance.now();
    for (const query of queries) await globalThis.peer.rows(query);
    return (performance.now() - start) / queries.length;
  }, queries);
}

/**
 * Both sides get the same pause, and their questions in the same order.
 * @param {Page} page
 * @param {(kind: "whoCan" | "whatCan" | "search") => Promise<number>} time
 */
async function timeQuestions(page, time) {
  await page.waitForTimeout(SETTLE_MS);
  const whoCan = await time("whoCan");
  const whatCan = await time("whatCan");
  const search = await time("search");
  return { whoCan, whatCan, search, whoCanAgain: await time("whoCan") };
}

/** @param {object} subject @param {object} span */
const reading = (subject, span = SCREENFUL) => ({ subject, action: "read", route: "direct", verdict: "allowed", span });

/** @param {Page} page @param {string} table @returns {Promise<string[]>} */
async function ourReaders(page, table) {
  const readers = [];
  for (let first = 0, total = 1; first < total;) {
    const body = reading({ object: table }, { first, count: 1000 });
    const reply = await page.evaluate((body) => globalThis.grantmap.ask("Access", body), body);
    for (const { other } of reply.items) if (other.principal.kind === "user") readers.push(`${table} ${other.principal.name}`);
    [first, total] = [first + reply.items.length, reply.total];
  }
  return readers;
}

/** @param {Page} page @param {Estate} estate @returns {Promise<Run>} */
async function runOurs(page, estate) {
  const load = await dropEstate(page, estate);
  const undrawn = await page.evaluate(() => performance.measure("undrawn", "grantmap:drop", "grantmap:loaded").duration);
  const memory = await page.evaluate(() => globalThis.grantmap.memory());
  // One question that is not timed, as DuckDB gets about its memory.
  await timeRequests(page, "Overview", [{}]);
  const questions = {
    whoCan: estate.tables.map((object) => reading({ object })),
    whatCan: estate.users.map((principal) => reading({ principal })),
    search: estate.words.map((text) => ({ text, span: SCREENFUL })),
  };
  const times = await timeQuestions(page, (kind) => timeRequests(page, kind === "search" ? "Columns" : "Access", questions[kind]));
  const readers = [];
  for (const table of estate.tables) readers.push(await ourReaders(page, table));
  return { load, undrawn, memory, ...times, data: memory, readers: readers.flat() };
}

/** @param {Pick<Estate, "tables" | "users" | "words">} estate */
const peerQuestions = ({ tables, users, words }) => ({
  whoCan: tables.map((table) => `SELECT count(*) ${readersSql(table)}`),
  whatCan: users.map((user) => `SELECT count(*) FROM what_can('${user}')`),
  search: words.map((word) => `FROM find_column('${word}')`),
});

/** The sample estate stands for Grantmap's demo, whose files the baseline cannot read. @param {Page} page */
async function rehearsePeer(page) {
  const sample = subjectsIn(path.join(root, "tests/samples/estate"));
  const { whoCan, whatCan } = peerQuestions(sample);
  const all = [...whoCan, ...whatCan];
  const queries = Array.from({ length: REHEARSED_QUESTIONS }, (_, at) => all[at % all.length]);
  await page.setInputFiles("input", filesIn(sample.folder));
  await page.evaluate(({ loadSql, queries }) => globalThis.peer.rehearse(loadSql, queries), { loadSql, queries });
}

/** @param {Page} page @param {Estate} estate @returns {Promise<Run>} */
async function runPeer(page, estate) {
  const questions = peerQuestions(estate);
  await rehearsePeer(page);
  await page.setInputFiles("input", filesIn(estate.folder));
  await page.waitForTimeout(IDLE_MS);
  const load = await page.evaluate(async (sql) => {
    const start = performance.now();
    await globalThis.peer.load(sql);
    return performance.now() - start;
  }, loadSql);
  const memory = await page.workers()[0].evaluate(() => globalThis.heap?.buffer.byteLength ?? NaN);
  const ownCount = "SELECT sum(memory_usage_bytes)::DOUBLE FROM duckdb_memory()";
  const data = Number(await page.evaluate((sql) => globalThis.peer.rows(sql), ownCount));
  const times = await timeQuestions(page, (kind) => timeQueries(page, questions[kind]));
  const readers = [];
  for (const table of estate.tables) {
    const rows = await page.evaluate((sql) => globalThis.peer.rows(sql), readersSql(table));
    readers.push(rows.map(([user]) => `${table} ${user}`));
  }
  return { load, undrawn: load, memory, ...times, data, readers: readers.flat() };
}

async function buildPeerSite() {
  const [source, site] = [path.join(root, "bench/peer"), path.join(scratch, "peer")];
  cpSync(source, site, { recursive: true });
  for (const file of ["duckdb-eh.wasm", "duckdb-browser-eh.worker.js"]) {
    cpSync(path.join(root, "bench/node_modules/@duckdb/duckdb-wasm/dist", file), path.join(site, file));
  }
  await build({ entryPoints: [path.join(source, "page.js")], bundle: true, format: "esm", outdir: site });
  return site;
}

/** @param {Estate} estate @param {number} runs */
export async function pageBesideDuckDb(estate, runs) {
  const peerSite = await buildPeerSite();
  const results = await inTurn(runs, [
    () => withPage(path.join(root, "dist"), (page) => runOurs(page, estate)),
    () => withPage(peerSite, (page) => runPeer(page, estate)),
  ]);
  requireSame("The page's and DuckDB's readers", results[0][0].readers, results[1][0].readers);
  const rows = MEASURES.map(([label, key, show]) => {
    const [ours, theirs] = results.map((side) => median(side.map((run) => run[key])));
    record(key, estate, ours, theirs);
    return [label, show(ours), show(theirs), advantage(ours, theirs)];
  });
  return markdownTable(["In the page", "Grantmap", "DuckDB-WASM", "Better by"], rows);
}

/** From the change of address until the picture is in the document. @param {Page} page @param {Record<string, string>} params */
async function timeGraph(page, params) {
  await page.evaluate((query) => {
    performance.clearMarks("grantmap:graph");
    performance.mark("asked");
    location.hash = `#/graph?${query}`;
  }, new URLSearchParams(params).toString());
  await page.waitForFunction(() => performance.getEntriesByName("grantmap:graph").length > 0);
  return page.evaluate(() => performance.measure("graph", "asked", "grantmap:graph").duration);
}

const HUB_GRAPHS = ["Busiest user's graph, drawn", "Busiest table's graph, drawn", "Busiest table's lineage, drawn"];

/** @param {Page} page @returns {Promise<number[]>} a time for each of `HUB_GRAPHS` */
async function timeHubs(page) {
  const [[{ name }], [{ key }]] = await page.evaluate(() => globalThis.grantmap.ask("Hubs", {}));
  return [
    await timeGraph(page, { principal: name }),
    await timeGraph(page, { object: key }),
    await timeGraph(page, { tab: "lineage", object: key }),
  ];
}

/** @param {Estate} estate @param {number} runs */
export async function pageRequests(estate, runs) {
  /** @param {Page} page */
  const run = async (page) => {
    const times = [await dropEstate(page, estate)];
    for (const request of Object.values(REQUESTS)) times.push(await timeRequests(page, ...request(estate)));
    return [...times, ...(await timeHubs(page))];
  };
  const [results] = await inTurn(runs, [() => withPage(path.join(root, "dist"), run)]);
  const labels = ["Drop to usable matrix", ...Object.keys(REQUESTS), ...HUB_GRAPHS];
  const rows = labels.map((label, at) => [label, duration(median(results.map((times) => times[at])))]);
  return markdownTable(["In the page, with views", "Time"], rows);
}

export async function browserVersion() {
  const browser = await launch();
  const version = browser.version();
  await browser.close();
  return version;
}
