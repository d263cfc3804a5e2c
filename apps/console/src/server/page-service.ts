import type { Box } from "@galley/core/result";
import { type PagedResult, pageCountOf, pageNumbered } from "@galley/formats";
import type { Page, ReadPage } from "@galley/formats/result";
import { type OpenResult, openResult, resultLocation } from "@galley/jobs";
import type { Catalogue, PageName, Scans, Scope } from "@galley/review";
import { hitFinder, searchableText, wordsOfHits } from "@galley/review";
import { delivered, type EditRequest, readCorrected, type StoredPage, saveEdit } from "@galley/review/corrections";
import { drawnLine, rotationOf, sameBox } from "@galley/review/shapes";
import { ServiceError, SourceFailure, type Store } from "@galley/storage";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { shownSize, TILE } from "../view/tiles.ts";
import type { Renewal } from "./renewal.ts";
import { type Sheet, shownPage } from "./sheet.ts";

interface OpenPage<T extends Page = Page> extends Omit<StoredPage, "page"> {
  source: PagedResult["source"];
  pageCount: number;
  page: T;
}

const missing = (what: string): SourceFailure =>
  new SourceFailure("missing", `there is no such ${what} in these results`);

function sheetOf({ source: { uri, sha256 }, pageCount }: OpenPage, page: Sheet["page"]): Sheet {
  return { source: { uri, sha256 }, pageCount, page };
}

/** One page at a time: its text, its pictures and its corrections. Only names in the catalogue are opened. */
export class PageService {
  /** Every tile needs its page, and a long result is slow to fetch. It stays on disk while it is open. */
  private readonly opened = new LRUCache<string, OpenResult>({ max: 8, dispose: (result) => void result.close() });
  /** So that no result is closed between being opened and giving its page. */
  private readonly inTurn = pLimit(1);
  /** Saves of one page go one after another, since they would only make each other start over. */
  private readonly saving = new LRUCache<string, ReturnType<typeof pLimit>>({ max: 100, memoMethod: () => pLimit(1) });

  constructor(
    private readonly store: Store,
    private readonly catalogue: Catalogue,
    private readonly scans: Scans,
    private readonly renewal: Renewal,
  ) {}

  async sheet(named: PageName): Promise<Sheet> {
    const open = await this.open(named);
    const { page } = open;
    return sheetOf(
      open,
      page.status === "failed" ? page : shownPage(await readCorrected(this.store, { ...open, page })),
    );
  }

  edit(named: PageName, request: EditRequest): Promise<Sheet> {
    return this.saving.memo(`${named.page} ${named.name}`)(async () => {
      const open = await this.openRead(named);
      const corrected = await saveEdit(this.store, open, request);
      // The edit is safe, and the next look at storage puts the index right.
      await this.catalogue.update(named.name, open.source, corrected).catch((error) => {
        if (!(error instanceof ServiceError)) throw error;
      });
      this.renewal.schedule(named.name, open.pageCount);
      return sheetOf(open, shownPage(corrected));
    });
  }

  /** The boxes of the words that a search finds on the page. */
  async hits(named: PageName, scope: Scope): Promise<Box[]> {
    const { lines } = delivered(await readCorrected(this.store, await this.openRead(named)));
    const text = searchableText(lines);
    const hits = hitFinder(this.catalogue.pages.textQuery(scope))(text);
    return wordsOfHits(text, hits).map(([line, word]) => (lines[line].words[word] ?? lines[line]).box);
  }

  /** `x` and `y` count tiles of the page as it is shown, made smaller by `shrink`. */
  async tile(named: PageName, { shrink, x, y }: { shrink: number; x: number; y: number }): Promise<Uint8Array> {
    const { source, page } = await this.openRead(named);
    const [side, [width, height]] = [TILE * shrink, shownSize(page)];
    const [across, down] = [Math.min(side, width - x * side), Math.min(side, height - y * side)];
    if (across <= 0 || down <= 0) throw missing("tile");
    const box = [x * side, y * side, across, down].map(
      (at, i) => at * (i % 2 ? page.height / height : page.width / width),
    );
    const size: [number, number] = [Math.ceil(across / shrink), Math.ceil(down / shrink)];
    return this.scans.tile(named.name, source, { number: page.number, box: box as Box, size });
  }

  /** The picture of the line that has this box, or else of the box itself, as for a cell or a new line. */
  async line(named: PageName, box: Box): Promise<Uint8Array> {
    const open = await this.openRead(named);
    const { source, page } = open;
    const isIt = (line: { box: Box }): boolean => sameBox(line.box, box);
    const corrected = async (): Promise<ReadPage["lines"]> =>
      (await readCorrected(this.store, open)).zones.flatMap((zone) => zone.lines);
    if (box[0] >= page.width || box[1] >= page.height) throw missing("line");
    const line = page.lines.find(isIt) ?? (await corrected()).find(isIt) ?? drawnLine(page, box);
    return this.scans.line(named.name, source, { number: page.number, line, rotation: rotationOf(line) });
  }

  private async open({ name, page: number }: PageName): Promise<OpenPage> {
    const uri = resultLocation(this.catalogue.results, name);
    const stamp = this.catalogue.has(name) && (await this.store.stat(uri));
    if (!stamp) throw missing("page");
    return this.inTurn(async () => {
      const key = `${stamp.revision} ${uri}`;
      const opened = this.opened.get(key) ?? (await openResult(this.store, uri));
      if (opened) this.opened.set(key, opened);
      const page = opened && pageNumbered(opened.result, number);
      if (!page) throw missing("page");
      const { source } = opened.result;
      return { uri, source, sha256: source.sha256, pageCount: pageCountOf(opened.result), page };
    });
  }

  private async openRead(named: PageName): Promise<OpenPage<ReadPage>> {
    const { page, ...rest } = await this.open(named);
    if (page.status === "failed") throw new SourceFailure(page.error.code, page.error.message);
    return { page, ...rest };
  }
}
