import { createReadStream } from "node:fs";
import { parse as parsePath, resolve } from "node:path";
import { messageOf, UsageError } from "../errors.ts";
import { asFolder, inFolder, isS3, isWeb, parseSource, pathBelow, safeName, splitS3 } from "../store/location.ts";
import type { Store } from "../store/store.ts";
import { type Entry, unlisted } from "./entry.ts";
import { type ManifestRow, manifestRows } from "./manifest-rows.ts";
import { webPath } from "./names.ts";
import { resolveReference } from "./references.ts";

function locate({ key, bucket }: ManifestRow, base: string): string {
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(key)) return parseSource(key);
  if (bucket) return `s3://${bucket}/${key}`;
  if (!isS3(base)) return resolve(base, key);
  // Inventories give whole keys, and people give paths below the prefix.
  const whole = `s3://${splitS3(base).bucket}/${key}`;
  return whole.startsWith(asFolder(base)) ? whole : inFolder(base, key);
}

function nameOf(uri: string, base: string): string {
  if (isWeb(uri)) return safeName(webPath(uri).join("/"));
  const fromRoot = isS3(uri) ? splitS3(uri).key : (pathBelow(parsePath(uri).root, uri) ?? "");
  return safeName(pathBelow(base, uri) ?? fromRoot);
}

/**
 * Every object that a manifest names is a source, whatever its extension and whether or not it exists.
 * @param base The bucket, prefix or folder that bare keys lie below.
 */
export async function* listManifest(store: Store, manifest: string, base: string): AsyncIterable<Entry> {
  const copy = await store.localCopy(manifest);
  if (!copy) throw new UsageError(`the manifest ${manifest} does not exist`);
  // Positive only while its row is in hand, so that a later row's fault is not laid on it.
  let line = 0;
  try {
    for await (const row of manifestRows(() => createReadStream(copy.path))) {
      line = row.line;
      if (row.note) {
        yield { uri: `${manifest}:${line}`, status: "skipped", reason: `${row.note}: ${row.key}` };
        line = -line;
        continue;
      }
      let uri: string;
      try {
        uri = isWeb(manifest) ? resolveReference(copy.location ?? manifest, row.key) : locate(row, base);
      } catch (error) {
        yield unlisted(`${manifest}:${line}`, `line-${line}`, error);
        line = -line;
        continue;
      }
      const name = nameOf(uri, base);
      if (!name || name.endsWith("/")) yield { uri, status: "skipped", reason: "a folder" };
      else yield { uri, name, status: "pending" };
      line = -line;
    }
  } catch (error) {
    throw new UsageError(`${manifest}: ${line > 0 ? `line ${line}: ` : ""}${messageOf(error)}`);
  } finally {
    await copy.release();
  }
  if (!line) throw new UsageError(`the manifest ${manifest} names no source`);
}
