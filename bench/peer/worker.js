// DuckDB's worker, unchanged but for a handle on its memory.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  const made = await instantiate(source, imports);
  const offered = [made.instance.exports.memory, imports?.env?.memory];
  globalThis.heap = offered.find((item) => item instanceof WebAssembly.Memory);
  return made;
};
importScripts("duckdb-browser-eh.worker.js");
