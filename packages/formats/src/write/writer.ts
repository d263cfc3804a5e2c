import { createHash } from "node:crypto";
import type { Bytes } from "../bytes.ts";
import type { PagedResult, Pages } from "../paged.ts";
import type { Page, ReadPage } from "../result.ts";
import type { OutputOptions } from "./options.ts";

/** Where a page stands in a volume of several sources. */
export interface VolumePlace {
  /** Its source's name. */
  name: string;
  /** From 1. */
  position: number;
  /** As printed or catalogued, such as "xii". */
  label?: string;
}

export type PlacedPage = Page & { inVolume?: VolumePlace };

/** What one output file is made from. */
export interface Order {
  /** The source's path below the folder or prefix given. */
  name: string;
  outputName: string;
  result: PagedResult;
  /** The pages that belong in this file. There may be thousands, so a writer holds one at a time. */
  pages: Pages<PlacedPage>;
  options: OutputOptions;
  source?: Uint8Array | Bytes;
}

/** A file's content, piece by piece. */
export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export type Writer = (order: Order) => string | Chunks;

export function fileName({ name }: { name: string }): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

/** Differs between sources as well as pages, because indexes join the files of a volume. */
export function pageId(order: { name: string }, page: PlacedPage): string {
  const { name } = page.inVolume ?? order;
  return `p${page.number}_${createHash("sha256").update(name).digest("hex").slice(0, 10)}`;
}

/** Dots per inch across and down, from the source or else from the user. */
export function densityOf({ options }: Order, page: ReadPage): [number, number] | undefined {
  const dpi = page.dpi ?? options.dpi;
  return dpi ? [dpi, page.verticalDpi ?? dpi] : undefined;
}

/** What made the result, for the formats that have one field to say it in. */
export function provenance({ result: { engine, source } }: Order): string {
  const { models, settings, fingerprint } = engine;
  return JSON.stringify({ models, settings, fingerprint, sourceSha256: source.sha256 });
}

/** Control characters become their Unicode pictures, such as ␀, since XML cannot hold most and the rest break lines. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}
