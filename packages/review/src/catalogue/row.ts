import { sum } from "@galley/core/numeric";
import type { Page } from "@galley/formats/result";
import type { Failure } from "@galley/storage";
import { isDoubtful } from "./scale.ts";

/** What is kept of a page, to count and to sort by. */
export interface Row {
  /** Its source's path below the results' folder. */
  name: string;
  /** 0 stands for a whole file that has no pages to show. */
  page: number;
  status: Page["status"] | "pending" | "skipped";
  cer: number;
  characters: number;
  words: number;
  doubtful: number;
  lines: number;
  /** Patches of ink that no line covers. */
  uncovered: number;
  /** Lines that someone has corrected, confirmed or added. */
  corrected: number;
  milliseconds: number;
  language: string | null;
  /** Why it failed or was skipped. */
  error?: Failure;
}

export function emptyRow(name: string, page: number, status: Row["status"], error?: Failure): Row {
  const counts = { characters: 0, words: 0, doubtful: 0, lines: 0, uncovered: 0, corrected: 0, milliseconds: 0 };
  return { name, page, status, cer: 0, ...counts, language: null, error };
}

/**
 * The estimate, and the characters that weigh it, are those of the engine's reading. The rest follows corrections.
 * @param page As it is delivered.
 */
export function rowOf(name: string, read: Page, page: Page = read, corrected = 0): Row {
  if (read.status === "failed") return emptyRow(name, read.number, "failed", read.error);
  const { status, lines, diagnostics } = page.status === "failed" ? read : page;
  const words = lines.flatMap((line) => line.words);
  return {
    name,
    page: read.number,
    status,
    cer: read.estimatedCer,
    characters: sum(read.lines.map((line) => line.text.length)),
    words: words.length,
    doubtful: words.filter(isDoubtful).length,
    lines: lines.length,
    uncovered: diagnostics.uncovered.length,
    corrected,
    milliseconds: Math.round(sum(Object.values(diagnostics.milliseconds))),
    language: read.language,
    error: undefined,
  };
}

export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);

/** Sorts as people do: 2 before 10, whatever the letter case, and a folder's files together. */
export function sortKey(name: string): string {
  const numbered = (digits: string): string => String(digits.length).padStart(3, "0") + digits;
  const key = name
    .normalize("NFD")
    .toLowerCase()
    .replace(/0*(\d+)/g, (_, digits) => numbered(digits));
  // The name settles ties, as between 1.tif and 01.tif.
  return `${key.replaceAll("/", "\u0002").replaceAll(".", "\u0003")}\u0001${name}`;
}
