/** Which rows are asked for, and in what order, as SQL. */
import { hitFinder, type Snippet, snippetOf } from "../search/hits.ts";
import { matchExpression, parseQuery, type TextQuery, withNearMisses } from "../search/query.ts";
import type { Database, Values } from "./database.ts";
import type { Row } from "./row.ts";
import { lowerName, ROW_COLUMNS, rowFrom, type StoredRow, textOfRow } from "./tables.ts";

/** Each ends in the order of names and pages. */
export const ORDERS = {
  worst: "badness DESC,",
  errors: "cer * characters DESC,",
  uncovered: "uncovered DESC,",
  slowest: "milliseconds DESC,",
  name: "",
  volume: "folder, position,",
};

export const KINDS = {
  all: "status != 'skipped'",
  read: "status = 'ok'",
  uncorrected: "status = 'ok' AND corrected = 0",
  corrected: "corrected > 0",
  uncovered: "uncovered > 0",
  unread: "status = 'unread'",
  blank: "status = 'blank'",
  failed: "status = 'failed'",
  pending: "status = 'pending'",
  skipped: "status = 'skipped'",
  unfinished: "status IN ('failed', 'unread', 'pending')",
};

/** The part of a collection that is in view. */
export interface Scope {
  /** With its closing slash. The folders below it count too. */
  folder?: string;
  /** Words on the page. */
  search?: string;
  near?: boolean;
  /** Whether `search` may be part of a file's or folder's name instead. */
  orName?: boolean;
}

export interface Filter extends Scope {
  show?: keyof typeof KINDS;
  band?: number;
  order?: keyof typeof ORDERS;
}

export type PageName = Pick<Row, "name" | "page">;
export type FoundRow = Row & { snippet?: Snippet };

/** A page's place among others, from 1. */
export interface Position {
  number: number;
  total: number;
  previous?: PageName;
  next?: PageName;
}

export interface Condition {
  where: string;
  values: Values;
}

const CHUNK_ROWS = 1000;

export class Selector {
  /** What the temporary table `found` holds. The list, its count and the totals all ask for the same. */
  private found = { key: "", query: [] as TextQuery };

  constructor(private readonly database: Database) {}

  /** The query with the near misses that the collection has, if they are wanted. */
  textQuery({ search = "", near }: Scope): TextQuery {
    const query = parseQuery(search);
    const sql = "SELECT EXISTS (SELECT 1 FROM terms WHERE terms MATCH value) AS fits FROM json_each(:expressions)";
    const present = (some: string[]): boolean[] =>
      this.database.all<{ fits: number }>(sql, { expressions: JSON.stringify(some) }).map(({ fits }) => fits > 0);
    return near ? withNearMisses(query, present) : query;
  }

  condition(filter: Filter): Condition {
    const { folder, search, show, band } = filter;
    const [parts, values] = [[show ? KINDS[show] : "1"], {} as Values];
    if (folder) {
      // The digit 0 is the character after the slash.
      parts.push("folder >= :folder AND folder < :end");
      Object.assign(values, { folder, end: `${folder.slice(0, -1)}0` });
    }
    if (band !== undefined) {
      parts.push("band = :band");
      values.band = band;
    }
    if (search?.trim()) {
      this.find(filter);
      parts.push("id IN found");
    }
    return { where: parts.join(" AND "), values };
  }

  count(filter: Filter): number {
    const { where, values } = this.condition(filter);
    return this.database.all<{ n: number }>(`SELECT count(*) AS n FROM pages WHERE ${where}`, values)[0].n;
  }

  list(filter: Filter, offset: number, limit: number): FoundRow[] {
    return this.rowsOf(this.ids(filter, offset, limit), filter);
  }

  /** Every row, a few at a time. */
  *rows(filter: Filter, limit = -1): Iterable<FoundRow[]> {
    const ids = this.ids(filter, 0, limit);
    for (let at = 0; at < ids.length; at += CHUNK_ROWS) yield this.rowsOf(ids.slice(at, at + CHUNK_ROWS), filter);
  }

  /** The page keeps its place even when correcting it has taken it out of the list. */
  inList(filter: Filter, named: PageName): Position {
    const { where, values } = this.condition(filter);
    const sql = `page > 0 AND (${where} OR name = :name AND page = :page)`;
    return this.position(this.ordered({ where: sql, values: { ...values, ...named } }, filter.order), named);
  }

  /** Among the pages of its folder, in the order of their volume or else of their names. */
  inVolume(folder: string, named: PageName): Position {
    return this.position(this.volume(folder), named);
  }

  pageOfVolume(folder: string, number: number): PageName | undefined {
    const ids = this.volume(folder);
    return this.nameOf(ids[Math.min(number, ids.length) - 1]);
  }

  /** The names of the folders directly inside one, in order. */
  folders(parent: string): string[] {
    const sql = `SELECT substr(folder, length(:parent) + 1) AS rest FROM pages
      WHERE folder > :parent AND substr(folder, 1, length(:parent)) = :parent GROUP BY folder ORDER BY min(sortKey)`;
    return [...new Set(this.database.all<{ rest: string }>(sql, { parent }).map(({ rest }) => rest.split("/")[0]))];
  }

  private find(scope: Scope): void {
    const { search = "", near, orName } = scope;
    const key = JSON.stringify([this.database.version, search, near, orName]);
    if (this.found.key === key) return;
    const query = this.textQuery(scope);
    this.found = { key: "", query };
    this.database.run("DELETE FROM found");
    const match = matchExpression(query);
    if (match) this.database.run("INSERT INTO found SELECT rowid FROM terms WHERE terms MATCH :match", { match });
    const named = "INSERT OR IGNORE INTO found SELECT id FROM pages WHERE instr(lowerName, :part)";
    if (orName) this.database.run(named, { part: lowerName(search.trim()) });
    this.found.key = key;
  }

  private volume(folder: string): number[] {
    return this.ordered({ where: "folder = :folder AND page > 0", values: { folder } }, "volume");
  }

  private ids(filter: Filter, offset: number, limit: number): number[] {
    return this.ordered(this.condition(filter), filter.order, offset, limit);
  }

  private ordered({ where, values }: Condition, order: Filter["order"] = "name", offset = 0, limit = -1): number[] {
    const chosen = `SELECT id FROM pages WHERE ${where} ORDER BY ${ORDERS[order]} sortKey, page LIMIT :limit OFFSET :offset`;
    // As one string, since the driver takes far longer to hand over a row than SQLite takes to find it.
    const sql = `SELECT json_group_array(id) AS ids FROM (${chosen})`;
    return JSON.parse(this.database.all<{ ids: string }>(sql, { ...values, limit, offset })[0].ids);
  }

  private rowsOf(ids: number[], { search }: Filter): FoundRow[] {
    const sql = `SELECT ${ROW_COLUMNS} FROM (SELECT key AS place, value FROM json_each(:ids))
      JOIN pages ON id = value ORDER BY place`;
    const rows = this.database.all<StoredRow>(sql, { ids: JSON.stringify(ids) });
    if (!search?.trim()) return rows.map(rowFrom);
    const hitsIn = hitFinder(this.found.query);
    return rows.map((row) => {
      const text = textOfRow(this.database, row.id);
      return { ...rowFrom(row), snippet: snippetOf(text, hitsIn(text)) };
    });
  }

  private nameOf(id?: number): PageName | undefined {
    return id ? this.database.all<PageName>("SELECT name, page FROM pages WHERE id = :id", { id })[0] : undefined;
  }

  private position(ids: number[], { name, page }: PageName): Position {
    const sql = "SELECT id FROM pages WHERE fromRun = 0 AND name = :name AND page = :page";
    const at = ids.indexOf(this.database.all<{ id: number }>(sql, { name, page })[0]?.id);
    if (at < 0) return { number: 0, total: ids.length };
    return { number: at + 1, total: ids.length, previous: this.nameOf(ids[at - 1]), next: this.nameOf(ids[at + 1]) };
  }
}
