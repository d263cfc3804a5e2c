/** Finds the ALTO or PAGE that `--layout` holds for a source. */
import { hash } from "node:crypto";
import { layoutNames } from "@galley/formats";
import { inFolder, pathBelow, type Source, SourceFailure, type Store } from "@galley/storage";
import { LRUCache } from "lru-cache";
import { type LayoutFile, type Plan, shortDigest } from "../plan.ts";
import type { JobContext } from "./read-pages.ts";

/** Far more than the ALTO of a long book. */
const MOST_BYTES = 256 * 2 ** 20;

const folded = (path: string): string => path.normalize("NFC").toLowerCase();

const noLayout = (location: string): SourceFailure =>
  new SourceFailure("layout", `there is no ALTO or PAGE at ${location}`);

/** A run asks after many sources, so a folder is listed once in a while. Only the names are kept from it. */
const listings = new LRUCache<string, Promise<Map<string, string>>>({ max: 4, ttl: 60_000 });

async function list(store: Store, folder: string): Promise<Map<string, string>> {
  const uris = new Map<string, string>();
  for await (const { uri } of store.list(folder))
    if (/\.xml$/i.test(uri)) uris.set(folded(pathBelow(folder, uri) ?? ""), uri);
  if (uris.size === 0) throw noLayout(folder);
  return uris;
}

/** The file for the whole source, or else those of its pages by their numbers. */
async function locate(
  store: Store,
  location: string,
  { name, uri: scan }: Source,
): Promise<[page: number | undefined, uri: string][]> {
  if (/\.xml$/i.test(location)) return [[undefined, location]];
  // A METS file's pages are named for that file, wherever their scans lie.
  const own = pathBelow(location, scan);
  const names = [...layoutNames(name), ...(own && own !== name ? layoutNames(own) : [])];
  const exact = names.map((one) => inFolder(location, one));
  const stamps = await Promise.all(exact.map((uri) => store.stat(uri)));
  const found = exact.find((_, i) => stamps[i]);
  if (found) return [[undefined, found]];

  const listing = listings.get(location) ?? list(store, location);
  if (!listings.has(location)) listings.set(location, listing);
  const uris = await listing.catch((error) => {
    listings.delete(location);
    throw error;
  });
  const inOtherCase = names.map((one) => uris.get(folded(one))).find(Boolean);
  if (inOtherCase) return [[undefined, inOtherCase]];
  const pages: [number, string][] = [];
  // A page that failed has no file, so a few may be missing.
  for (let page = 1; page <= (pages.at(-1)?.[0] ?? 0) + 100; page++) {
    const stem = `${name}.p${String(page).padStart(4, "0")}`;
    const uri = [".page.xml", ".alto.xml", ".xml"].map((ending) => uris.get(folded(stem + ending))).find(Boolean);
    if (uri) pages.push([page, uri]);
  }
  return pages;
}

/**
 * The plan for one source, with its layout's digest among the settings, so that a changed layout is a changed
 * fingerprint. @throws SourceFailure
 */
export async function withLayout({ store, onNotice }: JobContext, plan: Plan, source: Source): Promise<Plan> {
  if (!plan.layout) return plan;
  const layoutFiles: LayoutFile[] = [];
  for (const [page, location] of await locate(store, plan.layout, source)) {
    if (((await store.stat(location))?.bytes ?? 0) > MOST_BYTES)
      throw new SourceFailure("layout", `${location} is larger than 256 MB`);
    const bytes = await store.read(location);
    if (!bytes) throw noLayout(location);
    layoutFiles.push({ uri: location, page, bytes, sha256: hash("sha256", bytes) });
  }
  if (layoutFiles.length === 0) {
    onNotice?.(`${source.uri} has no ALTO or PAGE in ${plan.layout}, so Galley found its blocks itself`);
    return plan;
  }
  const layout = shortDigest(layoutFiles.map(({ page, sha256 }) => [page, sha256]));
  return { ...plan, layoutFiles, settings: { ...plan.settings, layout } };
}
