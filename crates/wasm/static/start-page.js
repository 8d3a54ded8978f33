// Starts the page, and gives it the site's other files. These lie beside this script or, in a single file, in the page.
/* global wasm_bindgen */

const isSingleFile = document.querySelector("[data-site]") !== null;
const inline = (name) => document.querySelector(`[data-site="${name}"]`);

function contentOf(element) {
  if (element.type !== "application/octet-stream") return element.textContent;
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

const addresses = {};

function address(name) {
  if (!isSingleFile) return new URL(name, import.meta.url).href;
  const type = name.endsWith(".js") ? "text/javascript" : "application/octet-stream";
  return (addresses[name] ??= URL.createObjectURL(new Blob([contentOf(inline(name))], { type })));
}

async function open(name) {
  const response = isSingleFile ? new Response(contentOf(inline(name))) : await fetch(address(name));
  if (!response.ok) throw new Error(`${name} could not be fetched (${response.status})`);
  return response;
}

// The programs are stored gzipped, so that they are small on a host that compresses nothing, and in a single file.
async function unpack(name) {
  const bytes = (await open(name)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(bytes, { headers: { "content-type": "application/wasm" } });
}

let engine;

/** Every worker shares one compiled program. From disk, where nothing has an origin, they get plain bytes. */
async function fetchEngine() {
  const response = await unpack("worker-wasm.bin");
  return isSingleFile ? response.arrayBuffer() : WebAssembly.compileStreaming(response);
}

function startWorker() {
  const worker = new Worker(address("worker.js"));
  const started = (program) => {
    worker.postMessage(program);
    keepForOffline();
  };
  const failed = () => {
    engine = undefined;
    worker.dispatchEvent(new Event("error"));
  };
  (engine ??= fetchEngine()).then(started).catch(failed);
  return worker;
}

function keepForOffline() {
  // The app works all the same where a browser refuses.
  if (!isSingleFile) navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

globalThis.grantmapSite = {
  address,
  startWorker,
  file: async (name) => new File([await (await open(name)).arrayBuffer()], name),
  embedded: () =>
    [...document.querySelectorAll("[data-embedded]")].map(
      (element) => new File([contentOf(element)], decodeURIComponent(element.dataset.embedded)),
    ),
};

wasm_bindgen({ module_or_path: unpack("page-wasm.bin") }).catch((error) => {
  document.body.textContent = `Grantmap could not start in this browser: ${error}`;
});
