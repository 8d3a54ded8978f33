// What is timed besides the comparisons with DuckDB. To time something new, add a line.

/** @typedef {import("./estate.js").Estate} Estate */

export const SCREENFUL = { first: 0, count: 50 };
const [span, action] = [SCREENFUL, "read"];

/**
 * Commands, run on the estate that has views. `--from` is added, and the time includes loading.
 * @type {Record<string, (estate: Estate) => string[]>}
 */
export const COMMANDS = {
  "who-can, every route": ({ tables }) => ["who-can", tables[0]],
  "what-can, every route": ({ users }) => ["what-can", users[0]],
  explain: ({ users, tables }) => ["explain", users[0], tables[0]],
  "check, every finding as CSV": () => ["check", "--format", "csv"],
  lineage: ({ tables }) => ["lineage", tables[0], "--columns"],
  "check --no-raw, one schema": ({ tables }) => ["check", "--no-raw", tables[0].split(".", 2).join(".")],
  "review, every item as CSV": () => ["review", "--format", "csv"],
  grants: () => ["grants", "--format", "csv"],
  columns: () => ["columns", "--format", "csv"],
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
  "All findings": () => ["FindingCounts", [{ checking: { today: "2030-01-01" }, accepted: false }]],
  "Overview's counts": () => ["Overview", [{}]],
  "Access graph of a table": ({ tables }) => ["Draw", tables.map((key) => ({ topic: { object: { key, action } } }))],
  "Access graph of a user": ({ users }) => ["Draw", users.map((name) => ({ topic: { principal: { name, action } } }))],
  "Lineage graph, first use": ({ tables }) => ["Draw", [{ topic: { lineage: { key: tables[0] } } }]],
  "Sensitive columns, first use": () => ["SensitiveColumns", [{ span }]],
  "Raw exposure, whole estate": () => ["Leaks", [{ span }]],
};
