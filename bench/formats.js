// An estate's CSV files, saved again in the other formats.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { unzipSync, zipSync } from "fflate";
import writeXlsxFile from "write-excel-file/node";
import { literal, withDuckDb } from "./duckdb.js";
import { filesIn, scratch } from "./estate.js";
import { markdownTable } from "./measure.js";

/** @typedef {(csv: string, target: string) => unknown} Write */
/** @typedef {{label: string, ending: string, write: Write, upToBytes?: number}} Format */

/** Beyond this, a table has more rows than a worksheet holds, or anyone would print. */
const PRINTABLE_BYTES = 60e6;

/** @param {string} options @returns {Write} */
const copy = (options) => (csv, target) =>
  withDuckDb((duckdb) =>
    duckdb.run(
      `COPY (FROM read_csv(${literal(csv)}, header = true, auto_type_candidates = ['BIGINT'])) TO ${literal(target)} (${options})`,
    ),
  );

/** @param {(rows: string[][], target: string) => unknown} write takes the header as the first row @returns {Write} */
const fromRows = (write) => (csv, target) =>
  withDuckDb(async (duckdb) => {
    const table = await duckdb.runAndReadAll(`FROM read_csv(${literal(csv)}, header = false, all_varchar = true)`);
    await write(
      table.getRows().map((row) => row.map((cell) => String(cell ?? ""))),
      target,
    );
  });

/** What Spark's `show(truncate=False)` prints. @param {string[][]} rows */
function sparkShow(rows) {
  const widths = rows[0].map((_, at) => rows.reduce((widest, row) => Math.max(widest, row[at].length), 3));
  const rule = `+${widths.map((width) => "-".repeat(width)).join("+")}+`;
  const [header, ...body] = rows.map((row) => `|${row.map((cell, at) => cell.padEnd(widths[at])).join("|")}|`);
  return [rule, header, rule, body.join("\n"), rule, ""].join("\n");
}

/** @param {string[][]} rows @param {string} target */
async function writeWorkbook(rows, target) {
  // Packed again, because this writer's zip headers contradict its directory.
  writeFileSync(target, zipSync(unzipSync(await writeXlsxFile(rows).toBuffer())));
}

/** @type {Format[]} */
export const FORMATS = [
  { label: "TSV", ending: "tsv", write: copy("FORMAT csv, DELIMITER '\t'") },
  { label: "CSV, gzipped", ending: "csv.gz", write: copy("FORMAT csv, COMPRESSION gzip") },
  {
    label: "CSV, zipped",
    ending: "zip",
    write: (csv, target) => writeFileSync(target, zipSync({ [path.basename(csv)]: readFileSync(csv) })),
  },
  { label: "JSON Lines", ending: "jsonl", write: copy("FORMAT json") },
  { label: "JSON", ending: "json", write: copy("FORMAT json, ARRAY true") },
  { label: "Parquet, Snappy", ending: "snappy.parquet", write: copy("FORMAT parquet, COMPRESSION snappy") },
  { label: "Parquet, zstd", ending: "zstd.parquet", write: copy("FORMAT parquet, COMPRESSION zstd") },
  {
    label: "xlsx",
    ending: "xlsx",
    write: fromRows(writeWorkbook),
    upToBytes: PRINTABLE_BYTES,
  },
  {
    label: "Markdown",
    ending: "md",
    write: fromRows((rows, target) => writeFileSync(target, `${markdownTable(rows[0], rows.slice(1))}\n`)),
    upToBytes: PRINTABLE_BYTES,
  },
  {
    label: "Spark show()",
    ending: "txt",
    write: fromRows((rows, target) => writeFileSync(target, sparkShow(rows))),
    upToBytes: PRINTABLE_BYTES,
  },
];

/** @param {import("./estate.js").Estate} estate @param {Format} format @returns {Promise<string>} the new folder */
export async function convert(estate, { ending, write }) {
  const folder = path.join(scratch, `as-${ending.replace(".", "-")}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const csv of filesIn(estate.folder)) await write(csv, path.join(folder, `${path.parse(csv).name}.${ending}`));
  return folder;
}
