/**
 * Keeps one deployment for use offline. Its files are named by their content, and a page names
 * only the files of its own deployment, so old and new never mix. Pages come from the network
 * when there is one.
 */

/** Filled in by tooling/hosting.ts. Paths are relative to the site. */
declare const DEPLOYMENT: {
  version: string;
  /** Each text file without a hash, and what it holds if it is of this deployment. */
  pages: Record<string, string>;
  assets: string[];
  /** Kept once they have been used. */
  optional: string[];
};

// TypeScript's library for service workers cannot be loaded beside the DOM's.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  clients: { claim(): Promise<void> };
};

const { version, pages, assets, optional } = DEPLOYMENT;
const absolute = (path: string) => new URL(path, location.href).href;
const pageKey = (page: string) => absolute(`${page}?${version}`);
const hashed = new Set([...assets, ...optional].map(absolute));
const openCache = () => caches.open(`pyvm ${absolute(".")}`);

async function keepPage(cache: Cache, page: string, script: string): Promise<void> {
  const response = await fetch(page, { cache: "no-cache" });
  const html = await response.text();
  if (!html.includes(script)) throw new Error(`${page} belongs to another deployment`);
  await cache.put(pageKey(page), new Response(html, { headers: response.headers }));
}

async function install(): Promise<void> {
  const cache = await openCache();
  await Promise.all([
    ...assets.map(async (asset) => (await cache.match(asset)) ?? cache.add(asset)),
    ...Object.entries(pages).map(([page, script]) => keepPage(cache, page, script)),
  ]);
}

/** Runs only when no page of the deployment before is open, so nothing needs its files. */
async function activate(): Promise<void> {
  const cache = await openCache();
  const wanted = new Set([...hashed, ...Object.keys(pages).map(pageKey)]);
  const stale = (await cache.keys()).filter(({ url }) => !wanted.has(url));
  await Promise.all(stale.map((request) => cache.delete(request)));
  await self.clients.claim();
}

async function cacheFirst(event: WorkerEvent): Promise<Response> {
  const cache = await openCache();
  const kept = await cache.match(event.request.url, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(event.request);
  if (response.ok) event.waitUntil(cache.put(event.request.url, response.clone()));
  return response;
}

async function networkFirst(request: Request, page: string): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    return (await (await openCache()).match(pageKey(page))) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  const page = Object.keys(pages).find((name) => absolute(name) === url);
  if (page) event.respondWith(networkFirst(event.request, page));
  else if (hashed.has(url)) event.respondWith(cacheFirst(event));
});

export {};
