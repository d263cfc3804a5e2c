import { sum } from "@galley/core/numeric";
import type { Page, Result } from "@galley/formats/result";
import type { Failure } from "@galley/storage";
import { correctionsFor } from "../corrections/apply.ts";
import type { Correction } from "../corrections/record.ts";
import { isDoubtful } from "./scale.ts";

/** What is kept of a page, to count and to sort by. */
export interface Row {
  /** Its source's path below the results' folder. */
  name: string;
  /** 0 stands for a whole source that has no pages to show. */
  page: number;
  status: Page["status"] | "pending";
  cer: number;
  characters: number;
  words: number;
  doubtful: number;
  lines: number;
  /** Patches of ink that no line covers. */
  uncovered: number;
  /** Lines that someone has corrected or confirmed. */
  corrected: number;
  milliseconds: number;
  language: string | null;
  error?: Failure;
}

export function emptyRow(name: string, page: number, status: Row["status"], error?: Failure): Row {
  const counts = { characters: 0, words: 0, doubtful: 0, lines: 0, uncovered: 0, corrected: 0, milliseconds: 0 };
  return { name, page, status, cer: 0, ...counts, language: null, error };
}

export function rowOf(name: string, page: Page, corrected = 0): Row {
  if (page.status === "failed") return emptyRow(name, page.number, "failed", page.error);
  const words = page.lines.flatMap((line) => line.words);
  return {
    name,
    page: page.number,
    status: page.status,
    cer: page.estimatedCer,
    characters: sum(page.lines.map((line) => line.text.length)),
    words: words.length,
    doubtful: words.filter(isDoubtful).length,
    lines: page.lines.length,
    uncovered: page.diagnostics.uncovered.length,
    corrected,
    milliseconds: Math.round(sum(Object.values(page.diagnostics.milliseconds))),
    language: page.language,
    error: undefined,
  };
}

export function rowsOf(name: string, result: Result, corrections: Correction[]): Row[] {
  return result.pages.map((page) =>
    rowOf(name, page, page.status === "failed" ? 0 : correctionsFor(result, page, corrections).length),
  );
}
