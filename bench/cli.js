// The command line: beside native DuckDB, from each kind of input, and command by command.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { literal, withDuckDb } from "./duckdb.js";
import { built, bytesOf, loadSql, readersSql, scratch } from "./estate.js";
import { FORMATS, convert } from "./formats.js";
import { advantage, duration, markdownTable, medianTimes, megabytes, requireSame } from "./measure.js";
import { record } from "./targets.js";
import { COMMANDS, written } from "./workloads.js";

/** @typedef {import("./estate.js").Estate} Estate */

/** @param {string[]} args @param {"pipe" | "ignore"} output */
export function grantmap(args, output = "ignore") {
  const run = spawnSync(built("grantmap"), args, {
    stdio: ["ignore", output, "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  // Status 1 reports findings or differences, which is an answer.
  if (run.status !== 0 && run.status !== 1) throw new Error(`grantmap ${args.join(" ")}: ${run.error ?? run.stderr}`);
  return run.stdout;
}

/** @param {Estate} estate @param {string} from */
function whoCanRead(estate, from) {
  const filters = ["--action", "read", "--route", "direct", "--verdict", "allowed"];
  return ["who-can", estate.tables[0], "--from", from, "--format", "csv", ...filters];
}

/** Node cannot ask for a child's peak memory. @param {string[]} args @returns {number} bytes */
function peakMemory(args) {
  const script = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;
  const peak = Number(execFileSync("python3", ["-c", script, built("grantmap"), ...args], { encoding: "utf8" }));
  return process.platform === "darwin" ? peak : peak * 1024;
}

/** Loads `from`, and lists the users who can read the estate's first table. @param {Estate} estate */
function readers(estate, from = estate.folder) {
  const csv = grantmap(whoCanRead(estate, from), "pipe");
  const rows = csv.split("\n").map((line) => line.split(",", 2));
  return rows.filter(([, type]) => type === "user").map(([name]) => name);
}

/** @param {Estate} estate @param {number} runs */
export async function cliBesideDuckDb(estate, runs) {
  /** @type {unknown[]} */
  let peerReaders = [];
  const peer = () =>
    withDuckDb(async (duckdb) => {
      await duckdb.run(`SET file_search_path = ${literal(estate.folder)}; ${loadSql}`);
      peerReaders = (await duckdb.runAndReadAll(readersSql(estate.tables[0]))).getRows().flat();
    });
  const [ours, theirs] = await medianTimes(runs, [() => readers(estate), peer]);
  requireSame("The command's and DuckDB's readers", readers(estate), peerReaders);
  const memory = peakMemory(whoCanRead(estate, estate.folder));
  record("command", estate, ours, theirs);
  record("commandMemory", estate, memory);
  return markdownTable(
    ["On the command line", "Grantmap", "DuckDB", "Better by"],
    [
      ["Load and one answer", duration(ours), duration(theirs), advantage(ours, theirs)],
      ["Peak memory", megabytes(memory), "", ""],
    ],
  );
}

/**
 * Times one answer from each input, beside the same from the estate's CSV files.
 * @param {Estate} estate
 * @param {number} runs
 * @param {[string, string][]} inputs the label and path of each
 */
async function besideCsv(estate, runs, inputs) {
  const expected = readers(estate);
  const all = [["CSV", estate.folder], ...inputs];
  const works = all.map(
    ([label, from]) =>
      () =>
        requireSame(`Readers from ${label}`, readers(estate, from), expected),
  );
  const times = await medianTimes(runs, works);
  all.forEach(([label], at) => record(label, estate, times[at], times[0]));
  const rows = all.map(([label, from], at) => [
    label,
    megabytes(bytesOf(from)),
    duration(times[at]),
    advantage(times[at], times[0]),
  ]);
  for (const [, from] of inputs) rmSync(from, { recursive: true });
  return markdownTable(["Load and one answer, from", "Size", "Time", "Speed against CSV"], rows);
}

/** @param {Estate} estate @param {number} runs */
export function reopening(estate, runs) {
  /** @param {string} name */
  const save = (name) => {
    grantmap(["import", "--from", estate.folder, "-o", path.join(scratch, name)]);
    return path.join(scratch, name);
  };
  return besideCsv(estate, runs, [
    ["Snapshot", save("snapshot.json")],
    ["Snapshot, gzipped", save("snapshot.json.gz")],
  ]);
}

/** @param {Estate} estate @param {number} runs */
export async function formats(estate, runs) {
  /** @type {[string, string][]} */
  const inputs = [];
  for (const format of FORMATS) {
    if (bytesOf(estate.folder) <= (format.upToBytes ?? Infinity))
      inputs.push([format.label, await convert(estate, format)]);
  }
  return besideCsv(estate, runs, inputs);
}

/** @param {Estate} estate @param {number} runs */
export async function commands(estate, runs) {
  const works = Object.values(COMMANDS).map((args) => () => grantmap([...args(estate), "--from", estate.folder]));
  mkdirSync(written, { recursive: true });
  const times = await medianTimes(runs, works);
  rmSync(written, { recursive: true });
  const rows = Object.keys(COMMANDS).map((label, at) => [label, duration(times[at])]);
  return markdownTable(["Command, with views and loading", "Time"], rows);
}
