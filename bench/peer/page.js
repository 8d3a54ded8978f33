// DuckDB-WASM in a worker, reading the files that the page's input holds.
import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } from "@duckdb/duckdb-wasm";

const database = new AsyncDuckDB(new VoidLogger(), new Worker("worker.js"));
const connecting = database.instantiate(new URL("duckdb-eh.wasm", location.href).href).then(() => database.connect());

const files = () => document.querySelector("input")?.files ?? [];

globalThis.peer = {
  // Grantmap rehearses on its demo so that the browser compiles its code. DuckDB gets the same chance.
  async rehearse(sql, queries) {
    const connection = await connecting;
    await connection.query("ATTACH ':memory:' AS rehearsal; USE rehearsal");
    await this.load(sql);
    for (const query of queries) await this.rows(query);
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
