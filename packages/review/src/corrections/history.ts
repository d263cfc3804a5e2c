/** Reads a source's saves from storage. */
import { createHash } from "node:crypto";
import type { Page } from "@galley/formats/result";
import { lastSegment, SourceFailure, type Store } from "@galley/storage";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import { correctPage, delivered } from "./apply.ts";
import { correctionsLocation, readHeadText } from "./locations.ts";
import { type Head, type PageCorrections, parseHead, parseSave, replay, type Save } from "./record.ts";

const READERS = 16;
const SAVE_NAME = /^p(\d+)-[0-9a-f]+\.json$/;
/** A save never changes, and each new one would otherwise fetch all the earlier ones again. Sizes are in bytes. */
const known = new LRUCache<string, Save>({ maxSize: 32 * 2 ** 20 });

export interface History {
  head?: Head;
  saves: Save[];
}

export interface Corrector {
  /** Gives a page as it is delivered. */
  apply(page: Page): Page;
  /** Changes whenever the corrections do. */
  digest: string;
}

export const saveName = ({ page, id }: Pick<Save, "page" | "id">): string => `p${page}-${id}.json`;

/** With `page`, only that page's. */
export async function readSaves(store: Store, resultUri: string, page?: number): Promise<Save[]> {
  const files: { uri: string; key: string }[] = [];
  for await (const { uri, revision, unreadable } of store.list(correctionsLocation(resultUri).saves)) {
    const [, number] = SAVE_NAME.exec(lastSegment(uri)) ?? [];
    if (!number || (page !== undefined && Number(number) !== page)) continue;
    // A save that lost a race is withdrawn, and may go between the listing and the look at it.
    if (unreadable && (await store.stat(uri))) throw new SourceFailure("denied", unreadable);
    files.push({ uri, key: `${revision} ${uri}` });
  }
  const read = async ({ uri, key }: (typeof files)[number]): Promise<Save[]> => {
    const cached = known.get(key);
    if (cached) return [cached];
    const body = await store.read(uri);
    if (!body) return [];
    const save = parseSave(body.toString(), uri);
    known.set(key, save, { size: body.length });
    return [save];
  };
  return (await pMap(files, read, { concurrency: READERS })).flat();
}

async function historyFrom(store: Store, resultUri: string, text?: Buffer, page?: number): Promise<History> {
  const head = text && parseHead(text.toString(), correctionsLocation(resultUri).head);
  return { head, saves: head && head.version > 1 ? await readSaves(store, resultUri, page) : [] };
}

export async function readHistory(store: Store, resultUri: string, page?: number): Promise<History> {
  return historyFrom(store, resultUri, await readHeadText(store, resultUri), page);
}

/** The corrections of each page that has any. With `page`, those of other pages may be missing. */
export async function readCorrections(
  store: Store,
  resultUri: string,
  page?: number,
): Promise<Map<number, PageCorrections>> {
  const { head, saves } = await readHistory(store, resultUri, page);
  return replay(head, saves);
}

export async function correctorFrom(
  store: Store,
  resultUri: string,
  sha256: string,
  headText: Buffer,
): Promise<Corrector> {
  const { head, saves } = await historyFrom(store, resultUri, headText);
  const pages = replay(head, saves);
  const apply = (page: Page): Page => {
    const stored = pages.get(page.number);
    return page.status === "failed" || !stored ? page : delivered(correctPage(page, sha256, stored));
  };
  const ids = saves.map((save) => save.id).sort();
  return { apply, digest: createHash("sha256").update(headText).update(ids.join()).digest("hex").slice(0, 16) };
}
