import { hash } from "node:crypto";
import { dirname } from "node:path";
import { hasSourceExtension } from "@galley/formats";
import { pMapIterable } from "p-map";
import { type Delivery, STATE_FOLDER } from "../delivery.ts";
import { UsageError } from "../errors.ts";
import { isResult } from "../ownership.ts";
import { isFolder } from "../store/folder.ts";
import { inFolder, isS3, lastSegment, pathBelow, safeName, splitS3 } from "../store/location.ts";
import type { Store, StoredObject } from "../store/store.ts";
import { namesCanClash, withoutCollisions } from "./collisions.ts";
import type { Entry } from "./entry.ts";

/** Files, folders and prefixes; or a manifest, with at most one input for its keys to lie below. */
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

async function classify(store: Store, input: string, out: string, object: StoredObject): Promise<Entry | undefined> {
  const { uri, revision, unreadable } = object;
  const path = pathBelow(input, uri) as string;
  const name = await nameOf(store, input, path);
  if (path.split("/").includes(STATE_FOLDER)) return undefined;
  // It may be a folder full of scans, so it must not pass as skipped.
  if (unreadable) return { uri, name, status: "failed", pages: 0, error: { code: "unreadable", message: unreadable } };
  // This run's own results are left out altogether, so that running it again gives the same counts.
  const inOut = pathBelow(out, uri) !== undefined;
  if (await isResult(store, object, inOut)) return inOut ? undefined : { uri, status: "skipped", reason: "a result" };
  // macOS leaves a ._ file of attributes beside each file that it copies to another file system.
  const isImage = hasSourceExtension(path) && !lastSegment(uri).startsWith("._");
  return isImage ? { uri, name, revision, status: "pending" } : { uri, status: "skipped", reason: "not an image" };
}

async function* listInput(store: Store, input: string, out: string): AsyncIterable<Entry> {
  let found = false;
  const folder = isS3(input) || (await isFolder(input));
  if (folder) {
    const classified = (object: StoredObject): Promise<Entry | undefined> => classify(store, input, out, object);
    for await (const entry of pMapIterable(store.list(input), classified, { concurrency: 16 })) {
      found = true;
      if (entry) yield entry;
    }
  }
  if (found || (folder && !isS3(input))) return;
  if (folder && !hasSourceExtension(input) && !(await isObject(store, input))) {
    throw new UsageError(`there is nothing under ${input}: check the prefix, whose letter case matters`);
  }
  yield { uri: input, name: safeName(lastSegment(input)), status: "pending" };
}

async function isObject(store: Store, uri: string): Promise<boolean> {
  return /^s3:\/\/[^/]+\/.*[^/]$/s.test(uri) && Boolean(await store.stat(uri).catch(() => undefined));
}

/** Where a manifest's bare keys lie when no input says: in the bucket at hand, or else beside the manifest. */
function homeOf(manifest: string, out: string): string {
  const inBucket = [manifest, out].find(isS3);
  return inBucket ? `s3://${splitS3(inBucket).bucket}` : dirname(manifest);
}

/** Streams every source and every skipped object. It throws UsageError on meeting two that collide. */
export function listSources(store: Store, { inputs, manifest }: Selection, delivery: Delivery): AsyncIterable<Entry> {
  async function* list(): AsyncIterable<Entry> {
    if (manifest)
      yield* (await import("./manifest.ts")).listManifest(store, manifest, inputs[0] ?? homeOf(manifest, delivery.out));
    else for (const input of inputs) yield* listInput(store, input, delivery.out);
  }
  // The names in one listing all differ, so it needs no memory of them.
  return manifest || inputs.length > 1 || namesCanClash(delivery) ? withoutCollisions(list, delivery) : list();
}
