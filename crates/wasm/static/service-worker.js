// Keeps the app for use offline. It stores the site's own files when it is installed, and nothing else, ever.
//
// A version's files lie in a folder of its own, which its index.html names, so two versions cannot be mixed.
/* global VERSION, FILES */

const HOME = self.registration.scope;
const INDEX = `${HOME}index.html`;
// Several copies of the app may share a host, and so its caches.
const PREFIX = `grantmap ${HOME} `;
const PATIENCE_MS = 3000;

const ourCaches = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

async function install() {
  const index = await fetch(HOME, { cache: "no-cache" });
  const html = await index.text();
  if (!html.includes(VERSION)) throw new Error("the site is being replaced");
  // A version that comes back is the newest again.
  await caches.delete(PREFIX + VERSION);
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(FILES.map((name) => `${VERSION}/${name}`));
  // Last, so that a cache that has it is whole.
  await cache.put(INDEX, new Response(html, { headers: index.headers }));
}

/** Runs once every tab of the last version is closed. A newer version may be on its way already. */
async function forgetOlder() {
  const names = await ourCaches();
  await Promise.all(names.slice(0, Math.max(0, names.indexOf(PREFIX + VERSION))).map((name) => caches.delete(name)));
}

async function newestKept(address) {
  for (const cacheName of (await ourCaches()).reverse()) {
    const response = await caches.match(address, { cacheName, ignoreVary: true });
    if (response) return response;
  }
}

/** The host is asked first, so that a new version shows on the next visit and its sign-in still applies. */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise((done) => setTimeout(done, PATIENCE_MS));
  const response = await Promise.race([fresh, late]).catch(() => undefined);
  return response && response.status < 500 ? response : ((await newestKept(INDEX)) ?? fresh);
}

async function file(request) {
  return (await newestKept(request.url)) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(Promise.all([forgetOlder(), self.clients.claim()])));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (address === HOME || address === INDEX) event.respondWith(page(request));
  else if (address.startsWith(`${HOME}app-`)) event.respondWith(file(request));
});
