import { setTimeout as sleep } from "node:timers/promises";
import type { Catalogue, Filter, FoundRow, PageName, Position, Scope, Summary } from "@galley/review";
import { folderOf } from "@galley/review";
import { messageOf } from "@galley/storage";
import { LRUCache } from "lru-cache";
import type { Renewal } from "./renewal.ts";

/** Between looks at storage: at least this long, and this many times as long as the last took beside reading results. */
const REST = { ms: 1000, factor: 10 };
/** An answer waits this long for a look that is under way, so that it is current where storage is quick. */
const PATIENCE_MS = 300;
const LIST_LENGTH = { plain: 100, withSnippets: 25 };

export interface Overview {
  results: string;
  /** Of the folder and the search that were asked for. */
  summary: Summary;
  /** The folders directly inside that folder. */
  folders: string[];
  /** Changes whenever the rows do. */
  version: string;
  /** Set while the first look at storage lasts, and while a later one reads results. */
  indexing?: { read: number; toRead: number };
  problem?: string;
}

export interface Listing {
  total: number;
  offset: number;
  /** The most rows that are given at once. */
  length: number;
  rows: FoundRow[];
}

export interface Positions {
  /** In the list that the page was opened from. */
  list: Position;
  /** Among the pages of its folder. */
  volume: Position;
}

/** The catalogue as the page asks for it. It follows storage only while somebody is looking. */
export class Collection {
  private readonly totals = new LRUCache<string, Pick<Overview, "summary" | "folders">>({ max: 20 });
  private indexing: Overview["indexing"] = { read: 0, toRead: 0 };
  private problem?: string;
  private looking?: Promise<void>;
  private nextLook = 0;

  constructor(
    readonly catalogue: Catalogue,
    private readonly renewal: Renewal,
  ) {
    void this.follow();
  }

  /** Looks at storage if it is time to, or if `isUrgent`. */
  async follow(isUrgent = false): Promise<void> {
    if (isUrgent) this.nextLook = 0;
    if (Date.now() >= this.nextLook) this.looking ??= this.look();
    if (this.looking && !this.indexing?.toRead) await Promise.race([this.looking, sleep(PATIENCE_MS)]);
  }

  async overview(scope: Scope): Promise<Overview> {
    await this.follow();
    const { catalogue, indexing } = this;
    const problem = this.problem ?? [...this.renewal.problems.values()].at(-1);
    const key = JSON.stringify([catalogue.version, scope]);
    const totals = this.totals.get(key) ?? {
      summary: catalogue.summary(scope),
      folders: catalogue.pages.folders(scope.folder ?? ""),
    };
    this.totals.set(key, totals);
    return { results: catalogue.results, ...totals, version: catalogue.version, indexing, problem };
  }

  /** An offset past the end, as after the list has shrunk, gives the last rows. */
  list(filter: Filter, asked: number): Listing {
    const length = filter.search?.trim() ? LIST_LENGTH.withSnippets : LIST_LENGTH.plain;
    const total = this.catalogue.pages.count(filter);
    const offset = asked < total ? asked : Math.max(0, Math.ceil(total / length) - 1) * length;
    return { total, offset, length, rows: this.catalogue.pages.list(filter, offset, length) };
  }

  positions(filter: Filter, named: PageName): Positions {
    const { pages } = this.catalogue;
    return { list: pages.inList(filter, named), volume: pages.inVolume(folderOf(named.name), named) };
  }

  private async look(): Promise<void> {
    const started = Date.now();
    let reading: [from: number, to: number] | undefined;
    try {
      await this.catalogue.refresh((read, toRead) => {
        reading = [reading?.[0] ?? Date.now(), Date.now()];
        this.indexing = { read, toRead };
      });
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
    }
    [this.indexing, this.looking] = [undefined, undefined];
    const overhead = Date.now() - started - (reading ? reading[1] - reading[0] : 0);
    this.nextLook = Date.now() + Math.max(REST.ms, REST.factor * overhead);
  }
}
