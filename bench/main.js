// Runs the benchmarks, and prints the results as Markdown. docs/performance.md describes the method.
import { readFileSync } from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import { version as duckDbVersion } from "@duckdb/node-api";
import { changes } from "./changes.js";
import { cliBesideDuckDb, commands, formats, reopening } from "./cli.js";
import { collecting } from "./collect.js";
import { bytesOf, generate, root } from "./estate.js";
import { megabytes } from "./measure.js";
import { browserVersion, pageBesideDuckDb, pageRequests } from "./page.js";

const PARTS = {
  page: { run: pageBesideDuckDb, views: false },
  cli: { run: cliBesideDuckDb, views: false },
  reopen: { run: reopening, views: false },
  formats: { run: formats, views: false },
  commands: { run: commands, views: true },
  requests: { run: pageRequests, views: true },
  collect: { run: collecting, views: false },
  changes: { run: changes, views: true },
};

const USAGE = `usage: ./x bench [--size LIST] [--shape LIST] [--part LIST] [--runs N]

  --size   tiny, usual, large (default: usual,large)
  --shape  typical (default), one-schema, deep-groups, all-to-all, unique-users, inherited-rows, distinct-columns
  --part   ${Object.keys(PARTS).join(", ")} (default: all)
  --runs   how many runs each median is taken of (default: 3)`;

async function setting() {
  const cpus = os.cpus();
  const machine = `${os.availableParallelism()} cores of ${cpus[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  const wasm = JSON.parse(readFileSync(`${root}/bench/package.json`, "utf8")).devDependencies["@duckdb/duckdb-wasm"];
  return `${machine}, ${os.type()}. Chromium ${await browserVersion()}, DuckDB-WASM ${wasm}, DuckDB ${duckDbVersion()}.`;
}

async function main() {
  const { values } = parseArgs({
    options: {
      size: { type: "string", default: "usual,large" },
      shape: { type: "string", default: "typical" },
      part: { type: "string", default: Object.keys(PARTS).join(",") },
      runs: { type: "string", default: "3" },
      help: { type: "boolean" },
    },
  });
  if (values.help) return console.log(USAGE);
  const [wanted, runs] = [values.part.split(","), Number(values.runs)];
  if (!wanted.every((part) => Object.hasOwn(PARTS, part)) || !Number.isInteger(runs) || runs < 1)
    throw new Error(USAGE);
  const parts = Object.entries(PARTS).filter(([name]) => wanted.includes(name));

  console.log(`${await setting()} Median of ${runs}.`);
  for (const shape of values.shape.split(",")) {
    for (const size of values.size.split(",")) {
      const plain = generate({ size, shape }, false);
      const withViews = parts.some(([, part]) => part.views) ? generate({ size, shape }, true) : plain;
      console.log(`\n### The ${size} estate, ${shape} (${megabytes(bytesOf(plain.folder))})`);
      for (const [name, { run, views }] of parts) {
        // One part's failure should not cost the figures of the rest.
        const table = await run(views ? withViews : plain, runs).catch((error) => {
          process.exitCode = 1;
          return `Part \`${name}\` failed: ${error.message}`;
        });
        console.log(`\n${table}`);
      }
    }
  }
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
