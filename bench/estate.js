// Generated estates, and what to ask about them.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "..");
export const scratch = path.join(root, "target/bench");
export const loadSql = readFileSync(path.join(root, "bench/peer/load.sql"), "utf8");

export const SHAPES = "typical one-schema deep-groups all-to-all unique-users inherited-rows distinct-columns external-storage".split(" ");

/** How many different tables, users and words each query is timed on. */
const SUBJECTS = 10;
const WORDS = ["email", "amount", "customer", "created", "sku", "ledger_a", "region", "3f", "status", "nowhere"];

/**
 * @typedef {object} Estate
 * @property {string} size
 * @property {string} shape
 * @property {string} folder
 * @property {string[]} tables full names, spread evenly over the estate
 * @property {string[]} users likewise
 * @property {string[]} words parts of column names, from common to absent
 */

/** @param {string} program */
export const built = (program) => path.join(root, "target/release", program);

/** @param {string} folder */
export const filesIn = (folder) => readdirSync(folder).map((name) => path.join(folder, name));

/** @param {string} place a file or a folder of files */
export function bytesOf(place) {
  const files = statSync(place).isDirectory() ? filesIn(place) : [place];
  return files.reduce((sum, file) => sum + statSync(file).size, 0);
}

/** @param {string} folder @param {string} file */
const rowsOf = (folder, file) => readFileSync(path.join(folder, file), "utf8").trimEnd().split("\n").slice(1);

/** @param {string} folder */
export function subjectsIn(folder) {
  /** @param {string} file @param {number} cells */
  const spread = (file, cells) => {
    const rows = rowsOf(folder, file);
    const chosen = Array.from({ length: SUBJECTS }, (_, at) => rows[Math.floor(((at + 0.5) * rows.length) / SUBJECTS)]);
    return chosen.map((row) => row.split(",", cells).join("."));
  };
  return { folder, tables: spread("tables.csv", 3), users: spread("users.csv", 1), words: WORDS };
}

/** What each folder holds now. @type {Map<boolean, Estate>} */
const generated = new Map();

/** @param {{size: string, shape: string}} kind @param {boolean} views @returns {Estate} */
export function generate({ size, shape }, views) {
  const last = generated.get(views);
  if (last?.size === size && last.shape === shape) return last;
  const folder = path.join(scratch, views ? "estate-with-views" : "estate");
  rmSync(folder, { recursive: true, force: true });
  execFileSync(built("estate"), ["--size", size, "--shape", shape, ...(views ? ["--views"] : []), folder]);
  if (views) {
    const staff = rowsOf(folder, "users.csv").map((row, at) => `${row.split(",", 1)},${at % 20 === 19 ? "2020-01-31" : ""}\n`);
    writeFileSync(path.join(folder, "hr_roster.csv"), `email,last_day\n${staff.join("")}`);
  }
  const estate = { size, shape, ...subjectsIn(folder) };
  generated.set(views, estate);
  return estate;
}

/** The baseline's query for the readers of a table. @param {string} table */
export const readersSql = (table) => `FROM who_can('${table.replaceAll(".", "', '")}')`;
