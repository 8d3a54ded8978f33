// DuckDB-WASM in a worker, reading the files that the page's input holds.
import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } from "@duckdb/duckdb-wasm";

const database = new AsyncDuckDB(new VoidLogger(), new Worker("worker.js"));
const connecting = database.instantiate(new URL("duckdb-eh.wasm", location.href).href).then(() => database.connect());

const REHEARSED_BYTES = 10_000;
const files = () => document.querySelector("input")?.files ?? [];

globalThis.peer = {
  // Grantmap's idle worker rehearses on its demo so that the browser compiles its code. DuckDB gets the same chance.
  async rehearse(sql, queries) {
    const connection = await connecting;
    for (const file of files()) {
      const head = await file.slice(0, REHEARSED_BYTES).text();
      await database.registerFileText(file.name, head.slice(0, head.lastIndexOf("\n") + 1));
    }
    await connection.query("ATTACH ':memory:' AS rehearsal; USE rehearsal");
    for (const query of [sql, ...queries]) await connection.query(query);
    await connection.query("USE memory; DETACH rehearsal");
    await database.dropFiles();
  },
  async load(sql) {
    for (const file of files()) {
      await database.registerFileHandle(file.name, file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
    }
    await (await connecting).query(sql);
  },
  async rows(sql) {
    const table = await (await connecting).query(sql);
    return table.toArray().map((row) => Object.values(row.toJSON()));
  },
};
