import type { Database } from "./database.ts";
import type { Row } from "./row.ts";
import { BANDS, bandOf, POOR } from "./scale.ts";
import type { Condition } from "./select.ts";

export interface Totals {
  /** Rows of each status: pages, or whole files that have none. */
  counts: Record<Row["status"], number>;
  /** Pages that the engine has been through: with text, blank or with unread writing. */
  read: number;
  /** Sources that failed in whole or in part, as `galley status` counts them. */
  failedSources: number;
  characters: number;
  /** The estimated error rate over all characters. Null when nothing was read. */
  cer: number | null;
  poor: number;
  /** Pages with uncovered ink. */
  uncovered: number;
  /** Lines. */
  corrected: number;
  milliseconds: number;
  /** Pages with writing in each of BANDS. */
  bands: number[];
}

/** A reason for failing or being skipped, with the number of files that it holds for. */
export interface Cause {
  code: string;
  count: number;
  example: string;
}

export interface Summary extends Totals {
  /** The estimated error rate of the middle page. */
  medianCer: number | null;
  /** Commonest first. */
  failures: Cause[];
  skipped: Cause[];
}

const SUMS = ["characters", "errors", "uncovered", "corrected", "milliseconds", "failedSources"] as const;
type Part = Record<(typeof SUMS)[number], number> & {
  key: string;
  status: Row["status"];
  band: number | null;
  n: number;
};

function totalOf(parts: Part[]): Totals {
  const counts = { ok: 0, blank: 0, unread: 0, failed: 0, pending: 0, skipped: 0 };
  const sums = { characters: 0, errors: 0, uncovered: 0, corrected: 0, milliseconds: 0, failedSources: 0 };
  const bands = BANDS.map(() => 0);
  for (const part of parts) {
    counts[part.status] += part.n;
    if (part.band !== null) bands[part.band] += part.n;
    for (const name of SUMS) sums[name] += part[name];
  }
  const { errors, ...rest } = sums;
  const poor = bands.slice(bandOf(POOR)).reduce((sum, count) => sum + count);
  const read = counts.ok + counts.blank + counts.unread;
  return { counts, read, ...rest, cer: sums.characters ? errors / sums.characters : null, poor, bands };
}

/** Totals for each value of an SQL expression. */
export function totalsBy(database: Database, { where, values }: Condition, key: string): Map<string, Totals> {
  const sql = `SELECT ${key} AS key, status, band, count(*) AS n, sum(characters) AS characters,
      total(cer * characters) AS errors, sum(uncovered > 0) AS uncovered, sum(corrected) AS corrected,
      sum(milliseconds) AS milliseconds, count(DISTINCT iif(status = 'failed', name, NULL)) AS failedSources
    FROM pages WHERE ${where} GROUP BY 1, 2, 3`;
  const groups = new Map<string, Part[]>();
  for (const part of database.all<Part>(sql, values)) groups.set(part.key, [...(groups.get(part.key) ?? []), part]);
  return new Map([...groups].map(([name, parts]) => [name, totalOf(parts)]));
}

/** A source whose pages failed in several ways counts under the first. */
function causesOf(database: Database, { where, values }: Condition, status: "failed" | "skipped"): Cause[] {
  const cause = status === "failed" ? "code" : "message";
  const sql = `SELECT ${cause} AS code, count(*) AS count, name, message, min(sortKey)
    FROM (SELECT name, code, message, sortKey, min(page) FROM pages WHERE ${where} AND status = :status GROUP BY name)
    GROUP BY 1 ORDER BY 2 DESC, 1`;
  return database
    .all<Cause & { name: string; message: string }>(sql, { ...values, status })
    .map(({ code, count, name, message }) => ({
      code,
      count,
      example: code === message ? name : `${name}: ${message}`,
    }));
}

function medianOf(database: Database, { where, values }: Condition, count: number): number | null {
  const sql = `SELECT avg(cer) AS cer FROM
    (SELECT cer FROM pages WHERE ${where} AND band IS NOT NULL ORDER BY badness DESC LIMIT :limit OFFSET :offset)`;
  const middle = { limit: 2 - (count % 2), offset: Math.max(0, Math.floor((count - 1) / 2)) };
  return database.all<{ cer: number | null }>(sql, { ...values, ...middle })[0].cer;
}

export function summarise(database: Database, condition: Condition): Summary {
  const totals = totalsBy(database, condition, "''").get("") ?? totalOf([]);
  const { ok, unread, failed, skipped } = totals.counts;
  return {
    ...totals,
    medianCer: medianOf(database, condition, ok + unread),
    failures: failed ? causesOf(database, condition, "failed") : [],
    skipped: skipped ? causesOf(database, condition, "skipped") : [],
  };
}
