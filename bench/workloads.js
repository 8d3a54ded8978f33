// What is timed besides the comparisons with DuckDB. To time something new, add a line.
import path from "node:path";
import { scratch } from "./estate.js";

/** @typedef {import("./estate.js").Estate} Estate */

export const SCREENFUL = { first: 0, count: 50 };
/** Where commands leave their files. */
export const written = path.join(scratch, "written");
const [span, action] = [SCREENFUL, "read"];
const checking = { today: "2030-01-01" };

/** @param {string} table @param {number} parts */
const above = (table, parts) => table.split(".", parts).join(".");

/** @param {object} layout @param {object} filter @returns {[string, object[]]} */
function matrix(layout, filter = {}) {
  const query = {
    filter: { action, routes: [], verdicts: [], principal_types: [], principal_text: "", object_text: "", ...filter },
    layout: { hide_empty_rows: false, hide_empty_columns: false, sort: null, depth: null, toggled: [], ...layout },
  };
  return ["MatrixWindow", [{ query, rows: span, columns: { first: 0, count: 20 } }]];
}

/**
 * Commands, run on the estate that has views. `--from` is added, and the time includes loading.
 * @type {Record<string, (estate: Estate) => string[]>}
 */
export const COMMANDS = {
  "who-can, every route": ({ tables }) => ["who-can", tables[0]],
  "who-can, a schema as CSV": ({ tables }) => ["who-can", above(tables[0], 2), "--route", "direct", "--format", "csv"],
  "what-can, every route": ({ users }) => ["what-can", users[0]],
  "access, what groups can write": () => ["access", "--principal-type", "group", "--action", "write", "--verdict", "allowed", "--route", "direct", "--format", "csv"],
  explain: ({ users, tables }) => ["explain", users[0], tables[0]],
  "check, every finding as CSV": () => ["check", "--format", "csv"],
  lineage: ({ tables }) => ["lineage", tables[0], "--columns"],
  "check --no-raw, one schema": ({ tables }) => ["check", "--no-raw", above(tables[0], 2)],
  "review, every item as CSV": () => ["review", "--format", "csv"],
  leavers: () => ["leavers", "--format", "csv"],
  storage: () => ["storage", "--format", "csv"],
  grants: () => ["grants", "--format", "csv"],
  columns: () => ["columns", "--format", "csv"],
  "what-if --give": ({ users, tables }) => ["what-if", "--give", users[0], tables[1]],
  import: () => ["import", "-o", path.join(written, "snapshot.json.gz")],
  export: () => ["export", "-o", path.join(written, "parquet")],
};

/**
 * Requests from the page to its worker, on the estate that has views: a name, and one body for each subject.
 * @type {Record<string, (estate: Estate) => [string, object[]]>}
 */
export const REQUESTS = {
  "Search box": ({ words }) => ["Search", words.map((text) => ({ text }))],
  "Who can, every route": ({ tables }) => ["Access", tables.map((object) => ({ subject: { object }, span }))],
  "What can, every route": ({ users }) => ["Access", users.map((principal) => ({ subject: { principal }, span }))],
  Explain: ({ users, tables }) => ["Explain", tables.map((object, at) => ({ principal: users[at], object, action }))],
  "Compare two people": ({ users }) => ["Compare", users.slice(1).map((user) => ({ names: [users[0], user] }))],
  "List of principals": () => ["Principals", [{ text: "", span }]],
  "List of objects": ({ words }) => ["Objects", words.map((text) => ({ text, span }))],
  "All findings": () => ["FindingCounts", [{ checking, accepted: false }]],
  "Storage locations": () => ["Locations", [{ text: "", span }]],
  "Privileged accounts": () => ["PrivilegedList", [{ text: "", span }]],
  "Account hygiene": () => ["AccountList", [{ checking, text: "", all: true, span }]],
  "Overview's counts": () => ["Overview", [{}]],
  "Overview's widest access": () => ["WidestAccess", [{}]],
  "Matrix, open to tables": () => matrix({ depth: 2 }),
  "Matrix, widest access first": () => matrix({ sort: "reach" }),
  "Matrix, only the blocked": () => matrix({ hide_empty_rows: true, hide_empty_columns: true }, { verdicts: ["blocked"] }),
  "A person's page": ({ users }) => ["AboutPrincipal", users.map((name) => ({ name }))],
  "A table's page": ({ tables }) => ["AboutObject", tables.map((key) => ({ key }))],
  "Propose a grant": ({ users, tables }) => ["Propose", tables.map((object, at) => ({ goal: "give", principal: users[at], object, action }))],
  "Access graph of a table": ({ tables }) => ["Draw", tables.map((key) => ({ topic: { object: { key, action } } }))],
  "Access graph of a user": ({ users }) => ["Draw", users.map((name) => ({ topic: { principal: { name, action } } }))],
  "Lineage graph, first use": ({ tables }) => ["Draw", [{ topic: { lineage: { key: tables[0] } } }]],
  "Sensitive columns, first use": () => ["SensitiveColumns", [{ span }]],
  "Raw exposure, whole estate": () => ["Leaks", [{ span }]],
};
