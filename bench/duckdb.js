// Native DuckDB, in this process.
import { DuckDBInstance } from "@duckdb/node-api";

/**
 * Does the work on a new database in memory.
 * @template T
 * @param {(duckdb: import("@duckdb/node-api").DuckDBConnection) => Promise<T>} work
 */
export async function withDuckDb(work) {
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  try {
    return await work(connection);
  } finally {
    // Freeing the database is no part of giving the answer, so it waits until the caller has read its clock.
    setImmediate(() => {
      connection.closeSync();
      instance.closeSync();
    });
  }
}

/** @param {string} text */
export const literal = (text) => `'${text.replaceAll("'", "''")}'`;
