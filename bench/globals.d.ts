/** What the app's page offers for measuring. */
declare var grantmap: {
  ask(name: string, request: object): Promise<any>;
  memory(): number;
};

/** What `peer/page.js` offers. */
declare var peer: {
  rehearse(sql: string, queries: string[]): Promise<void>;
  load(sql: string): Promise<void>;
  rows(sql: string): Promise<unknown[][]>;
};

/** In DuckDB's worker: its WebAssembly memory, which `peer/worker.js` keeps hold of. */
declare var heap: WebAssembly.Memory | undefined;
declare function importScripts(url: string): void;
