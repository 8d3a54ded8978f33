// DuckDB-WASM in a worker, reading the files that the page's input holds.
import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } from "@duckdb/duckdb-wasm";

const database = new AsyncDuckDB(new VoidLogger(), new Worker("worker.js"));
const connecting = database.instantiate(new URL("duckdb-eh.wasm", location.href).href).then(() => database.connect());

globalThis.peer = {
  async start() {
    await (await connecting).query("SELECT 1");
  },
  async load(sql) {
    for (const file of document.querySelector("input")?.files ?? []) {
      await database.registerFileHandle(file.name, file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
    }
    await (await connecting).query(sql);
  },
  async rows(sql) {
    const table = await (await connecting).query(sql);
    return table.toArray().map((row) => Object.values(row.toJSON()));
  },
};
