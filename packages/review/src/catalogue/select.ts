import type { Row } from "./row.ts";
import { bandOf } from "./scale.ts";

const failedFirst = (row: Row, score: number): number => (row.status === "failed" ? Number.MAX_VALUE : score);

/** Higher scores come first, and equal ones stay in order of name. */
export const ORDERS = {
  worst: (row) => failedFirst(row, row.cer),
  errors: (row) => row.cer * row.characters,
  uncovered: (row) => row.uncovered,
  slowest: (row) => row.milliseconds,
  name: () => 0,
} satisfies Record<string, (row: Row) => number>;

export const KINDS = {
  all: () => true,
  read: (row) => row.status === "ok",
  uncorrected: (row) => row.status === "ok" && row.corrected === 0,
  corrected: (row) => row.corrected > 0,
  uncovered: (row) => row.uncovered > 0,
  blank: (row) => row.status === "blank",
  failed: (row) => row.status === "failed",
} satisfies Record<string, (row: Row) => boolean>;

export interface Filter {
  show: keyof typeof KINDS;
  /** Part of a name, in any letter case. */
  search: string;
  band?: number;
}

export function matcher({ show, search, band }: Filter): (row: Row) => boolean {
  const part = search.trim().normalize().toLowerCase();
  return (row) =>
    KINDS[show](row) &&
    (band === undefined || (row.status === "ok" && bandOf(row.cer) === band)) &&
    (part === "" || row.name.normalize().toLowerCase().includes(part));
}

export function inOrder(rows: Row[], order: keyof typeof ORDERS): Row[] {
  const score = ORDERS[order];
  return rows.toSorted((a, b) => score(b) - score(a));
}
