import type { Box } from "@galley/core/result";
import type { FailedPage, Page, ReadPage, Result } from "@galley/formats/result";
import { readResult, resultLocation } from "@galley/jobs";
import type { Catalogue, Scans } from "@galley/review";
import { rowsOf } from "@galley/review";
import type { Correction } from "@galley/review/corrections";
import {
  type CorrectedLine,
  correctedLines,
  correctionsFor,
  type Edit,
  editLine,
  readCorrections,
} from "@galley/review/corrections";
import type { Store } from "@galley/storage";
import { SourceFailure } from "@galley/storage";
import { LRUCache } from "lru-cache";
import { TILE } from "../view/tiles.ts";
import type { PageName } from "./collection.ts";

export type ShownLine = Omit<CorrectedLine, "correction"> & {
  /** What the engine read, on a line that someone has corrected or confirmed. */
  was?: string;
};

export type ShownPage = Omit<ReadPage, "lines"> & { lines: ShownLine[] };

export interface Sheet {
  source: Result["source"];
  pageCount: number;
  page: FailedPage | ShownPage;
  /** Corrections that were made on another version of the scan and no longer fit. */
  stale: number;
}

const missing = (what: string): SourceFailure =>
  new SourceFailure("missing", `there is no such ${what} in these results`);

function sheetOf(result: Result, page: Page, corrections: Correction[]): Sheet {
  const sheet = { source: result.source, pageCount: result.pages.length };
  if (page.status === "failed") return { ...sheet, page, stale: 0 };
  const lines = correctedLines(result, page, corrections).map(({ correction, ...line }) => ({
    ...line,
    was: correction?.read.text,
  }));
  const made = corrections.filter((correction) => correction.page === page.number).length;
  return { ...sheet, page: { ...page, lines }, stale: made - correctionsFor(result, page, corrections).length };
}

/** One page at a time: its text, its pictures and its corrections. Only names in the catalogue are opened. */
export class Desk {
  /** Every tile needs its result, which for a long document is slow to parse. */
  private readonly parsed = new LRUCache<string, Result, string>({
    max: 4,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: uri }) => readResult(this.store, uri),
  });

  constructor(
    private readonly store: Store,
    private readonly catalogue: Catalogue,
    private readonly scans: Scans,
  ) {}

  async sheet(named: PageName): Promise<Sheet> {
    const { uri, result, page } = await this.open(named);
    return sheetOf(result, page, await readCorrections(this.store, uri));
  }

  async edit(named: PageName, edit: Edit): Promise<Sheet> {
    const { uri, result, page } = await this.openRead(named);
    const corrections = await editLine(this.store, uri, result, page, edit);
    this.catalogue.update(named.name, rowsOf(named.name, result, corrections));
    return sheetOf(result, page, corrections);
  }

  async tile(named: PageName, { shrink, x, y }: { shrink: number; x: number; y: number }): Promise<Uint8Array> {
    const { result, page } = await this.openRead(named);
    const side = TILE * shrink;
    const box: Box = [
      x * side,
      y * side,
      Math.min(side, page.width - x * side),
      Math.min(side, page.height - y * side),
    ];
    if (box[2] <= 0 || box[3] <= 0) throw missing("tile");
    return this.scans.tile(named.name, result, {
      number: page.number,
      box,
      size: [Math.ceil(box[2] / shrink), Math.ceil(box[3] / shrink)],
    });
  }

  async line(named: PageName, index: number): Promise<Uint8Array> {
    const { uri, result, page } = await this.openRead(named);
    const line = correctedLines(result, page, await readCorrections(this.store, uri))[index];
    if (!line) throw missing("line");
    return this.scans.line(named.name, result, { number: page.number, line, rotation: page.rotation });
  }

  private async open({ name, page: number }: PageName): Promise<{ uri: string; result: Result; page: Page }> {
    const uri = resultLocation(this.catalogue.results, name);
    const stamp = this.catalogue.rowsOf(name).length > 0 && (await this.store.stat(uri));
    const result = stamp ? await this.parsed.fetch(`${stamp.revision} ${uri}`, { context: uri }) : undefined;
    const page = result?.pages.find((one) => one.number === number);
    if (!result || !page) throw missing("page");
    return { uri, result, page };
  }

  private async openRead(named: PageName): Promise<{ uri: string; result: Result; page: ReadPage }> {
    const { page, ...rest } = await this.open(named);
    if (page.status === "failed") throw new SourceFailure(page.error.code, page.error.message);
    return { page, ...rest };
  }
}
