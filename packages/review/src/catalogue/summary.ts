import { median } from "@galley/core/numeric";
import type { Row } from "./row.ts";
import { BANDS, bandOf, POOR } from "./scale.ts";

export interface Summary {
  /** Rows of each status. */
  counts: Record<Row["status"], number>;
  characters: number;
  /** The estimated error rate over all characters, and that of the middle page. Null when nothing was read. */
  cer: number | null;
  medianCer: number | null;
  poor: number;
  /** Pages with uncovered ink. */
  uncovered: number;
  /** Lines. */
  corrected: number;
  milliseconds: number;
  /** Pages with text in each of BANDS. */
  bands: number[];
  /** Commonest first. */
  failures: { code: string; count: number; example: Row }[];
}

export function summarise(rows: Row[]): Summary {
  const counts = { ok: 0, blank: 0, unread: 0, failed: 0, pending: 0 };
  const totals = { characters: 0, poor: 0, uncovered: 0, corrected: 0, milliseconds: 0 };
  const bands = BANDS.map(() => 0);
  const causes = new Map<string, Summary["failures"][number]>();
  const rates: number[] = [];
  let errors = 0;
  for (const row of rows) {
    counts[row.status]++;
    errors += row.cer * row.characters;
    totals.characters += row.characters;
    totals.poor += Number(row.cer >= POOR);
    totals.uncovered += Number(row.uncovered > 0);
    totals.corrected += row.corrected;
    totals.milliseconds += row.milliseconds;
    if (row.status === "ok") {
      bands[bandOf(row.cer)]++;
      rates.push(row.cer);
    }
    if (row.error) {
      const { code } = row.error;
      const cause = causes.get(code) ?? { code, count: 0, example: row };
      cause.count++;
      causes.set(code, cause);
    }
  }
  return {
    counts,
    ...totals,
    cer: totals.characters ? errors / totals.characters : null,
    medianCer: rates.length ? median(rates) : null,
    bands,
    failures: [...causes.values()].sort((a, b) => b.count - a.count),
  };
}
