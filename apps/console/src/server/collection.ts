import type { Row } from "@galley/review";
import {
  Catalogue,
  type Filter,
  inOrder,
  matcher,
  type ORDERS,
  type Summary,
  summarise,
  unreadSources,
} from "@galley/review";
import type { Store } from "@galley/storage";
import { messageOf } from "@galley/storage";

/** Between looks at storage: at least this long, and this many times as long as the last listing took. */
const REST = { ms: 3000, factor: 10 };
const LIST_LENGTH = 100;

export interface Query extends Filter {
  order: keyof typeof ORDERS;
}

export type PageName = Pick<Row, "name" | "page">;

export interface Overview {
  results: string;
  summary: Summary;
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
  rows: Row[];
}

/** A page's place in a list, from 1. */
export interface Position {
  number: number;
  total: number;
  previous?: PageName;
  next?: PageName;
}

interface Snapshot {
  version: string;
  summary: Summary;
  sorted: Partial<Record<Query["order"], Row[]>> & { name: Row[] };
}

/** The catalogue as the page asks for it. It follows storage only while somebody is looking. */
export class Collection {
  private unread: Row[] = [];
  private unreadVersion = 0;
  private snapshot?: Snapshot;
  private indexing: Overview["indexing"] = { read: 0, toRead: 0 };
  private problem?: string;
  private nextLook = 0;

  private constructor(
    private readonly store: Store,
    readonly catalogue: Catalogue,
  ) {}

  static async open(store: Store, results: string): Promise<Collection> {
    const collection = new Collection(store, await Catalogue.open(store, results));
    void collection.look();
    return collection;
  }

  overview(): Overview {
    if (Date.now() >= this.nextLook) void this.look();
    const { version, summary } = this.current();
    return { results: this.catalogue.results, summary, version, indexing: this.indexing, problem: this.problem };
  }

  list(query: Query, offset: number): Listing {
    const rows = this.sorted(query).filter(matcher(query));
    return { total: rows.length, offset, length: LIST_LENGTH, rows: rows.slice(offset, offset + LIST_LENGTH) };
  }

  /** The page keeps its place even when correcting it has taken it out of the list. */
  position(query: Query, { name, page }: PageName): Position {
    const [matches, isIt] = [matcher(query), (row: Row): boolean => row.page === page && row.name === name];
    const rows = this.sorted(query).filter((row) => isIt(row) || (row.page > 0 && matches(row)));
    const at = rows.findIndex(isIt);
    return { number: at + 1, total: rows.length, previous: rows[at - 1], next: rows[at + 1] };
  }

  private sorted({ order }: Query): Row[] {
    const { sorted } = this.current();
    sorted[order] ??= inOrder(sorted.name, order);
    return sorted[order];
  }

  private current(): Snapshot {
    const version = `${this.catalogue.version}.${this.unreadVersion}`;
    if (this.snapshot?.version !== version) {
      const rows = this.catalogue.rows().concat(this.unread.filter(({ name }) => !this.catalogue.rowsOf(name).length));
      this.snapshot = { version, summary: summarise(rows), sorted: { name: rows } };
    }
    return this.snapshot;
  }

  private async look(): Promise<void> {
    this.nextLook = Number.POSITIVE_INFINITY;
    const started = Date.now();
    let listed: number | undefined;
    try {
      await this.catalogue.refresh((read, toRead) => {
        listed ??= Date.now();
        this.indexing = { read, toRead };
      });
      // The list of batches shows what is still pending.
      const failed = (await unreadSources(this.store, this.catalogue)).filter((row) => row.status === "failed");
      if (JSON.stringify(failed) !== JSON.stringify(this.unread)) this.unreadVersion++;
      [this.unread, this.problem] = [failed, undefined];
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.indexing = undefined;
    this.nextLook = Date.now() + Math.max(REST.ms, REST.factor * ((listed ?? Date.now()) - started));
  }
}
