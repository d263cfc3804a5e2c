/** METS and IIIF documents as inputs. Each gives a folder of results, which is a volume. */
import { open, readFile } from "node:fs/promises";
import pMap from "p-map";
import { isSourceFault, messageOf, SourceFailure } from "../errors.ts";
import { nativePath } from "../store/file-names.ts";
import { isWeb, PUBLIC_ONLY, safeName, splitMember } from "../store/location.ts";
import type { Store } from "../store/store.ts";
import type { Contents, ListedPage } from "./contents.ts";
import { type Entry, unlisted } from "./entry.ts";
import { readIiif } from "./iiif.ts";
import { readMets } from "./mets.ts";
import { decoded, fileName, mark, volumeName } from "./names.ts";
import { resolveReference } from "./references.ts";

const MOST_BYTES = 200 * 2 ** 20;
/** Bounds a collection that makes up new parts for ever. */
const MOST_DOCUMENTS = 200_000;

export interface Document extends Contents {
  uri: string;
  /** What its references are relative to. */
  base: string;
}

function textOf(bytes: Buffer): string {
  const byMark = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const declared = /^<\?xml[^>]*encoding=["'](?!utf-16)([\w-]+)/i.exec(bytes.toString("latin1", 0, 200))?.[1];
  return new TextDecoder(byMark ?? declared ?? "utf-8").decode(bytes);
}

function notADocument(): SourceFailure {
  return new SourceFailure(
    "unsupported",
    "it is neither METS, nor a manifest or collection of IIIF Presentation 2 or 3",
  );
}

/**
 * Gives nothing for a file that is neither XML nor JSON, and so may be a scan.
 * @throws SourceFailure
 */
export async function openDocument(store: Store, uri: string): Promise<Document | undefined> {
  const copy = await store.localCopy(uri);
  if (!copy) throw new SourceFailure("missing", isWeb(uri) ? "the server has no such file" : "no such file");
  try {
    const file = await open(nativePath(copy.path));
    const { buffer } = await file.read(Buffer.alloc(256), 0, 256).finally(() => file.close());
    const start = textOf(buffer).trimStart();
    const isXml = start.startsWith("<");
    if (!/^[<{[]/.test(start)) return undefined;
    if (copy.bytes > MOST_BYTES) throw new SourceFailure("too-large", `it is over the limit of ${MOST_BYTES >> 20} MB`);
    const text = textOf(await readFile(nativePath(copy.path))).trimStart();
    const isKnown = (isXml ? /<([\w-]+:)?(mets|batch)\b/ : /"(sc:)?(Manifest|Collection)"/).test(text);
    const contents = isKnown && (isXml ? readMets(text) : readIiif(JSON.parse(text)));
    if (!contents) throw notADocument();
    return { ...contents, uri: uri.replace(PUBLIC_ONLY, ""), base: copy.location ?? uri };
  } catch (error) {
    throw isSourceFault(error)
      ? error
      : new SourceFailure("damaged", `it is damaged: ${messageOf(error).split("\n")[0]}`);
  } finally {
    await copy.release();
  }
}

type Found = { uri: string; revision?: string } | SourceFailure;

/** Deliveries often lack the master images that they name, so the best that is there is taken. */
async function findImage(store: Store, { base }: Document, { images }: ListedPage): Promise<Found> {
  let fallback: Found = new SourceFailure("no-image", "the manifest names no image for this page");
  // A reference is a URI, but not every writer escapes it.
  const hrefs = images.flatMap((href) => (isWeb(href) || isWeb(base) ? href : [...new Set([href, decoded(href)])]));
  for (const href of hrefs) {
    try {
      const uri = resolveReference(base, href);
      if (isWeb(uri) && !splitMember(uri)) return { uri };
      if (fallback instanceof SourceFailure) fallback = { uri };
      const stamp = await store.stat(uri);
      if (stamp) return { uri, revision: stamp.revision };
    } catch (error) {
      if (!isSourceFault(error)) throw error;
      if (fallback instanceof SourceFailure) fallback = error;
    }
  }
  return fallback;
}

async function* listPages(store: Store, document: Document, folder: string): AsyncIterable<Entry> {
  const { uri: manifest, title } = document;
  const images = await pMap(document.pages, (page) => findImage(store, document, page), { concurrency: 16 });
  const uriAt = (i: number): string | undefined => (images[i] as { uri?: string } | undefined)?.uri;
  // Several pages of a METS may point into one PDF or TIFF.
  const isRepeat = (i: number): boolean =>
    !document.pages[i].canvas && uriAt(i) !== undefined && uriAt(i) === uriAt(i - 1);
  const pages = document.pages.map((page, i) => ({ ...page, found: images[i] })).filter((_, i) => !isRepeat(i));
  const names = pages.map(({ found }, i) => ("uri" in found ? fileName(found.uri) : `missing-${i + 1}.jpg`));
  // Their own names are kept if they can be, since those do not shift when a page is put in.
  const areDistinct = new Set(names.map((name) => name.toLowerCase().replace(/\.\w+$/, ""))).size === names.length;
  for (const [i, { found, label, canvas }] of pages.entries()) {
    const file = areDistinct ? names[i] : names[i].replace(/.*(?=\.)/s, String(i + 1).padStart(4, "0"));
    const name = `${folder}/${file}`;
    const origin = { manifest, title, order: i + 1, count: pages.length, label, canvas };
    if ("uri" in found) yield { ...found, name, origin, status: "pending" };
    else yield { ...unlisted(`${manifest}#page-${i + 1}`, name, found), origin };
  }
}

/** The pages of a document and of every document that it leads to. One that cannot be had fails alone. */
export async function* listDocument(store: Store, first: Document): AsyncIterable<Entry> {
  const seen = new Set([first.uri]);
  const folders = new Set<string>();
  const waiting: { from: Document; href: string; folder?: string }[] = [];

  async function* list(document: Document, wanted = volumeName(document.uri)): AsyncIterable<Entry> {
    const { uri, pages, parts } = document;
    const folder = folders.has(wanted.toLowerCase()) ? `${wanted}-${mark(uri)}` : wanted;
    if (pages.length) folders.add(folder.toLowerCase());
    if (pages.length + parts.length === 0)
      yield unlisted(uri, folder, new SourceFailure("no-image", "it lists no pages"));
    yield* listPages(store, document, folder);
    for (const part of parts) waiting.push({ from: { ...document, pages: [], parts: [] }, ...part });
  }

  yield* list(first);
  for (const { from, href, folder } of waiting) {
    let uri = `${from.uri}#${mark(href)}`;
    try {
      uri = resolveReference(from.base, href);
      const plain = uri.replace(PUBLIC_ONLY, "");
      if (seen.has(plain)) continue;
      if (seen.add(plain).size > MOST_DOCUMENTS) {
        const limit = `it is over the limit of ${MOST_DOCUMENTS.toLocaleString("en")} manifests`;
        return yield unlisted(first.uri, volumeName(first.uri), new SourceFailure("too-large", limit));
      }
      const document = await openDocument(store, uri);
      if (!document) throw notADocument();
      yield* list(document, folder && folder !== "." ? safeName(folder) : undefined);
    } catch (error) {
      yield unlisted(uri, `${volumeName(uri)}-${mark(href)}`, error);
    }
  }
}
