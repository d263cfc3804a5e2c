import { hash } from "node:crypto";
import { dirname } from "node:path";
import { hasSourceExtension } from "@galley/formats";
import { pMapIterable } from "p-map";
import { type Delivery, STATE_FOLDER } from "../delivery.ts";
import { SourceFailure, UsageError } from "../errors.ts";
import { isResult } from "../ownership.ts";
import { isFolder } from "../store/folder.ts";
import {
  archiveKind,
  inFolder,
  isS3,
  isWeb,
  lastSegment,
  pathBelow,
  safeName,
  splitMember,
  splitS3,
  withoutArchiveEnding,
} from "../store/location.ts";
import type { Store, StoredObject } from "../store/store.ts";
import { namesCanClash, withoutCollisions } from "./collisions.ts";
import { type Entry, type Source, unlisted } from "./entry.ts";
import { fileName, isUrl, webPath } from "./names.ts";

/** Files, folders, prefixes and URLs; or a manifest, with at most one input for its keys to lie below. */
export interface Selection {
  inputs: string[];
  manifest?: string;
}

/** `a\b.png` is spelt `a%5Cb.png`, and so gives way when a file really has that name. */
async function nameOf(store: Store, input: string, path: string): Promise<string> {
  const name = safeName(path);
  if (name === path) return name;
  const isTaken = path.includes("%") || (await store.stat(inFolder(input, name)).catch(() => undefined));
  return isTaken ? name.replace(/(\.\w+)?$/, `~${hash("sha256", JSON.stringify(path)).slice(0, 8)}$1`) : name;
}

interface Listing {
  store: Store;
  out: string;
  /** Lets a watcher pass over the files that it has dealt with, before any of them is opened. */
  wanted?(object: StoredObject): boolean;
}

async function classify({ store, out }: Listing, input: string, object: StoredObject): Promise<Entry | undefined> {
  const { uri, revision, unreadable } = object;
  const path = pathBelow(input, uri) as string;
  const name = await nameOf(store, input, path);
  if (path.split("/").includes(STATE_FOLDER)) return undefined;
  if (unreadable) return unlisted(uri, name, new SourceFailure("unreadable", unreadable));
  // This run's own results are left out altogether, so that running it again gives the same counts.
  const inOut = pathBelow(out, uri) !== undefined && !splitMember(uri);
  if (await isResult(store, object, inOut)) return inOut ? undefined : { uri, status: "skipped", reason: "a result" };
  // macOS leaves a ._ file of attributes beside each file that it copies to another file system.
  const isWanted = (hasSourceExtension(path) || archiveKind(path)) && !lastSegment(uri).startsWith("._");
  return isWanted ? { uri, name, revision, status: "pending" } : { uri, status: "skipped", reason: "not an image" };
}

/** Gives whether the folder holds anything at all. */
async function* listFolder(listing: Listing, folder: string, prefix = ""): AsyncGenerator<Entry, boolean> {
  let found = false;
  async function* objects(): AsyncIterable<StoredObject> {
    for await (const object of listing.store.list(folder)) {
      found = true;
      if (!listing.wanted || listing.wanted(object)) yield object;
    }
  }
  for await (const entry of pMapIterable(objects(), (object) => classify(listing, folder, object), {
    concurrency: 16,
  })) {
    if (!entry) continue;
    if (entry.status === "skipped") {
      yield entry;
    } else if (entry.status === "pending" && archiveKind(entry.uri)) {
      // A package may lie beside its unpacked copy, or in the output folder, so its results take neither's name.
      const stem = withoutArchiveEnding(entry.name);
      yield* listArchive(listing, entry.uri, prefix + stem + entry.name.slice(stem.length).replaceAll(".", "_"));
    } else {
      yield prefix ? { ...entry, name: prefix + entry.name } : entry;
    }
  }
  return found;
}

async function* listArchive({ store, out }: Listing, uri: string, folder: string): AsyncIterable<Entry> {
  try {
    if (splitMember(splitMember(uri)?.archive ?? ""))
      throw new SourceFailure("too-large", "it is a package inside two others, which is over the limit");
    yield* listFolder({ store, out }, `${uri}!/`, `${folder}/`);
  } catch (error) {
    yield unlisted(uri, folder, error);
  }
}

/** Whether its name leaves open that it is a METS or IIIF document. */
function mayBeDocument(uri: string): boolean {
  return /(\.(xml|mets|json|jsonld)|\bmanifest\/?)$/i.test(isUrl(uri) ? uri.replace(/[?#].*/, "") : uri);
}

/**
 * A file that was named: a package, a METS or IIIF document, or else one source.
 * @param ask Whether to ask the server about a URL whose name does not say what it is.
 */
async function* listFile(listing: Listing, { uri, name }: Source, ask: boolean): AsyncIterable<Entry> {
  const { store } = listing;
  if (archiveKind(uri)) return yield* listArchive(listing, uri, withoutArchiveEnding(name));
  try {
    const isUnknown = ask && isUrl(uri) && !mayBeDocument(uri) && !hasSourceExtension(new URL(uri).pathname);
    const type = isUnknown ? (await store.stat(uri))?.type : undefined;
    if (mayBeDocument(uri) || (isUnknown && !/^image\/|pdf/.test(type ?? ""))) {
      const { listDocument, openDocument } = await import("./documents.ts");
      const document = await openDocument(store, uri);
      if (document) return yield* listDocument(store, document);
    }
    yield { uri, name: isUrl(uri) ? name.replace(/[^/]*$/, () => fileName(uri, type)) : name, status: "pending" };
  } catch (error) {
    yield unlisted(uri, name, error);
  }
}

async function* listInput(listing: Listing, input: string): AsyncIterable<Entry> {
  const folder = !isWeb(input) && !splitMember(input) && (isS3(input) || (await isFolder(input)));
  if (folder && ((yield* listFolder(listing, input)) || !isS3(input))) return;
  if (folder && !hasSourceExtension(input) && !(await isObject(listing.store, input))) {
    throw new UsageError(`there is nothing under ${input}: check the prefix, whose letter case matters`);
  }
  const last = isUrl(input) ? (webPath(input).at(-1) as string) : lastSegment(input);
  yield* listFile(listing, { uri: input, name: safeName(last) }, true);
}

async function isObject(store: Store, uri: string): Promise<boolean> {
  return /^s3:\/\/[^/]+\/.*[^/]$/s.test(uri) && Boolean(await store.stat(uri).catch(() => undefined));
}

/** Where a manifest's bare keys lie when no input says: in the bucket at hand, or else beside the manifest. */
function homeOf(manifest: string, out: string): string {
  const inBucket = [manifest, out].find(isS3);
  return inBucket ? `s3://${splitS3(inBucket).bucket}` : dirname(manifest);
}

async function* listRows(listing: Listing, manifest: string, base: string): AsyncIterable<Entry> {
  const { store } = listing;
  if (mayBeDocument(manifest)) {
    const { listDocument, openDocument } = await import("./documents.ts");
    // A list of sources may be called .json too, and has its own messages.
    const document = await openDocument(store, manifest).catch(() => undefined);
    if (document) return yield* listDocument(store, document);
  }
  for await (const entry of (await import("./manifest.ts")).listManifest(store, manifest, base)) {
    if (entry.status !== "pending" || hasSourceExtension(entry.name)) yield entry;
    else yield* listFile(listing, entry, false);
  }
}

/** Streams every source and every skipped object. It throws UsageError on meeting two that collide. */
export function listSources(store: Store, { inputs, manifest }: Selection, delivery: Delivery): AsyncIterable<Entry> {
  const listing = { store, out: delivery.out };
  async function* list(): AsyncIterable<Entry> {
    if (manifest) yield* listRows(listing, manifest, inputs[0] ?? homeOf(manifest, delivery.out));
    else for (const input of inputs) yield* listInput(listing, input);
  }
  // The names in one listing all differ, so it needs no memory of them.
  return manifest || inputs.length > 1 || namesCanClash(delivery) ? withoutCollisions(list, delivery) : list();
}

/** The sources among the files that `wanted` picks from some folders. Collisions are the caller's to find. */
export async function* listArrivals(
  store: Store,
  folders: string[],
  out: string,
  wanted: Listing["wanted"],
): AsyncIterable<Entry> {
  for (const folder of folders) yield* listFolder({ store, out, wanted }, folder);
}
