// Collecting from a stand-in workspace, beside a crawl with the official Python SDK.
import { execFileSync, spawn } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import { built, root, scratch } from "./estate.js";
import { advantage, duration, markdownTable, requireSame, timed } from "./measure.js";

const LATENCY = 50;
/** Past this, counting the SDK's calls alone takes too long. */
const MOST_TABLES = 100_000;
const snapshot = path.join(scratch, "collected.json");

/** @param {string} folder @param {number} latency */
async function standIn(folder, latency) {
  const server = spawn(built("stand-in"), ["--latency", String(latency), folder], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const env = { ...process.env, DATABRICKS_HOST: (await lines.next()).value, DATABRICKS_TOKEN: "made-up-access-token", DATABRICKS_CONFIG_PROFILE: "" };
  return {
    /** @param {string} program @param {string[]} args */
    async measure(program, args) {
      let output = "";
      const time = await timed(() => (output = execFileSync(program, args, { env, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" })));
      server.stdin.write("\n");
      return { time, output, calls: Number((await lines.next()).value) };
    },
    stop: () => server.stdin.end(),
  };
}

/** @param {string} csv */
const grantRows = (csv) => csv.trimEnd().split("\n").map((row) => row.split(",", 4).join());

/** @param {string} from */
function grantsIn(from) {
  const csv = execFileSync(built("grantmap"), ["grants", "--from", from, "--format", "csv"], { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
  return grantRows(csv).slice(1);
}

/** Each figure is of one run: they are counts, or times that the latency sets. @param {import("./estate.js").Estate} estate */
export async function collecting({ folder, tables }) {
  const all = grantsIn(folder);
  if (new Set(all.map((row) => row.split(",")[3])).size > MOST_TABLES) return "Collecting is not measured at this size.";
  // The SDK would take most of an hour over the usual estate, so the race by REST is run on one catalog.
  const catalog = tables[0].split(".")[0];
  const [slow, quick] = [await standIn(folder, LATENCY), await standIn(folder, 0)];
  /** @param {typeof slow} server @param {string[]} options */
  const collect = async (server, options) => {
    const result = await server.measure(built("grantmap"), ["collect", "-o", snapshot, "--fresh", "--include", "catalogs", ...options]);
    return { ...result, grants: grantsIn(snapshot) };
  };
  /** @param {typeof slow} server @param {string[]} catalogs */
  const crawl = (server, catalogs) => server.measure("python", [path.join(root, "bench/sdk_crawl.py"), ...catalogs]);
  try {
    const [bulk, sdkAll] = [await collect(slow, []), await crawl(quick, [])];
    const [rest, sdkOne] = [await collect(slow, ["--no-warehouse", "--catalog", catalog]), await crawl(slow, [catalog])];
    requireSame("The grants by warehouse and the estate's", bulk.grants, all);
    requireSame("The grants by warehouse and the SDK's", bulk.grants, grantRows(sdkAll.output));
    requireSame("The grants by REST and the SDK's", rest.grants, grantRows(sdkOne.output));
    return markdownTable(
      [`Collecting, with ${LATENCY} ms of latency`, "Grantmap", "Python SDK", "Advantage"],
      [
        ["Calls for the estate, by warehouse", `${bulk.calls} (${duration(bulk.time)})`, `${sdkAll.calls}`, advantage(bulk.calls, sdkAll.calls)],
        ["Time for one catalog, by REST", `${duration(rest.time)} (${rest.calls} calls)`, `${duration(sdkOne.time)} (${sdkOne.calls} calls)`, advantage(rest.time, sdkOne.time)],
      ],
    );
  } finally {
    slow.stop();
    quick.stop();
  }
}
