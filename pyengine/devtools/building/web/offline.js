// A service worker. It keeps a copy of the game, and serves that when the network fails.

const FAMILY = `pyengine ${registration.scope} `, CACHE = FAMILY + BUILD;

addEventListener("install", (event) => {
  const requests = FILES.map((name) => new Request(name, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(FAMILY) && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

addEventListener("fetch", (event) => {
  const name = event.request.mode === "navigate" ? "index.html" : event.request;
  event.respondWith(fetch(event.request).catch(async () => (await caches.match(name, { cacheName: CACHE })) ?? Response.error()));
});
