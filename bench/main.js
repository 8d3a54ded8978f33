// Runs the benchmarks, and prints the results as Markdown. docs/performance.md describes the method.
import { readFileSync } from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import { version as duckDbVersion } from "@duckdb/node-api";
import { changes } from "./changes.js";
import { cliBesideDuckDb, commands, formats, reopening } from "./cli.js";
import { collecting } from "./collect.js";
import { SHAPES, bytesOf, generate, root } from "./estate.js";
import { duration, megabytes } from "./measure.js";
import { pack } from "./pack.js";
import { browserVersion, pageBesideDuckDb, pageRequests } from "./page.js";
import { reviewing } from "./review.js";
import { shapes } from "./shapes.js";
import { downloadSizes } from "./size.js";
import { smoothness } from "./smooth.js";
import { targetsTable } from "./targets.js";

/**
 * @typedef {object} Part
 * @property {(estate: import("./estate.js").Estate, runs: number) => Promise<string>} run
 * @property {boolean} views
 * @property {Record<string, number>} plan how many runs it gets at each size, unless the options say otherwise
 */

/** @type {Record<string, Part>} */
const PARTS = {
  page: { run: pageBesideDuckDb, views: false, plan: { tiny: 5, usual: 5, large: 3 } },
  cli: { run: cliBesideDuckDb, views: false, plan: { tiny: 5, usual: 5, large: 3 } },
  reopen: { run: reopening, views: false, plan: { tiny: 5, usual: 5, large: 3 } },
  formats: { run: formats, views: false, plan: { tiny: 1, usual: 1 } },
  commands: { run: commands, views: true, plan: { tiny: 3, usual: 3, large: 1 } },
  requests: { run: pageRequests, views: true, plan: { tiny: 3, usual: 3, large: 1 } },
  collect: { run: collecting, views: false, plan: { tiny: 1 } },
  changes: { run: changes, views: true, plan: { tiny: 3, usual: 3, large: 1 } },
  pack: { run: pack, views: true, plan: { tiny: 3, usual: 3, large: 1 } },
  review: { run: reviewing, views: true, plan: { tiny: 1, usual: 1, large: 1 } },
  smooth: { run: smoothness, views: true, plan: { large: 1 } },
  download: { run: downloadSizes, views: false, plan: { usual: 1 } },
  shapes: { run: shapes, views: true, plan: { usual: 1 } },
};

const USAGE = `usage: ./x bench [--size LIST] [--shape LIST] [--part LIST] [--runs N]

  --size   tiny, usual, large (default: those that suit each part)
  --shape  ${SHAPES.join(", ")} (default: typical)
  --part   ${Object.keys(PARTS).join(", ")} (default: all)
  --runs   how many runs each median is taken of (default: up to 5, and 1 for what is slow)

With no options it takes about 20 minutes. The part collect takes 11 minutes by itself at the usual size.`;

async function setting() {
  const cpus = os.cpus();
  const machine = `${os.availableParallelism()} cores of ${cpus[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  const wasm = JSON.parse(readFileSync(`${root}/bench/package.json`, "utf8")).devDependencies["@duckdb/duckdb-wasm"];
  return `${machine}, ${os.type()}. Chromium ${await browserVersion()}, DuckDB-WASM ${wasm}, DuckDB ${duckDbVersion()}.`;
}

async function main() {
  const { values } = parseArgs({
    options: {
      size: { type: "string" },
      shape: { type: "string", default: "typical" },
      part: { type: "string", default: Object.keys(PARTS).join(",") },
      runs: { type: "string" },
      help: { type: "boolean" },
    },
  });
  if (values.help) return console.log(USAGE);
  const wanted = values.part.split(",");
  if (!wanted.every((part) => Object.hasOwn(PARTS, part)) || !/^[1-9]\d*$/.test(values.runs ?? "1"))
    throw new Error(USAGE);

  console.log(await setting());
  for (const shape of values.shape.split(",")) {
    for (const size of values.size?.split(",") ?? ["tiny", "usual", "large"]) {
      const parts = Object.entries(PARTS).flatMap(([name, { plan, ...part }]) => {
        const planned = plan[size];
        const isWanted = wanted.includes(name) && (values.size || planned);
        return isWanted ? [{ name, ...part, runs: Number(values.runs ?? planned ?? 1) }] : [];
      });
      if (parts.length === 0) continue;
      const { folder } = generate({ size, shape }, parts[0].views);
      console.log(`\n### The ${size} estate, ${shape} (${megabytes(bytesOf(folder))})`);
      for (const { name, run, views, runs } of parts) {
        const start = performance.now();
        // One part's failure should not cost the figures of the rest.
        const table = await run(generate({ size, shape }, views), runs).catch((error) => {
          process.exitCode = 1;
          return `Part \`${name}\` failed: ${error.message}`;
        });
        console.log(`\n${table}\n\n${runs > 1 ? `Median of ${runs} runs.` : "One run."}`);
        console.error(`(${name} took ${duration(performance.now() - start)})`);
      }
    }
  }
  const targets = targetsTable();
  if (targets) console.log(`\n### Targets\n\n${targets}`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
