/**
 * Reads a folder of files in many encodings, and checks each against its row of formats.tsv (file, pages, phrase, special).
 * Then asks Poppler's pdftotext for the words of each searchable PDF: `npx tsx bench/formats/encodings.ts FOLDER`.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pageText } from "@galley/formats/write";
import { readFolder } from "./read-folder.ts";

const LEAST_RECALL = 0.99;

const [folder, out = ".cache/formats/encodings"] = process.argv.slice(2);
if (!folder) throw new Error("give the folder that holds formats.tsv");

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** The share of the written words' characters that come back in the same words. */
function recall(written: string[], extracted: string[]): number {
  const left = new Map<string, number>();
  for (const word of extracted) left.set(word, (left.get(word) ?? 0) + 1);
  const found = written.filter((word) => (left.set(word, (left.get(word) ?? 0) - 1).get(word) as number) >= 0);
  return written.length === 0 ? 1 : found.join("").length / written.join("").length;
}

const results = readFolder(folder, out, "--format", "pdf");
const [header, ...rows] = readFileSync(join(folder, "formats.tsv"), "utf8")
  .split(/\r?\n/)
  .filter(Boolean)
  .map((row) => row.split("\t"));
const table = rows.map((row) => {
  const [file, count, phrase, special] = ["file", "pages", "phrase", "special"].map(
    (column) => row[header.indexOf(column)] ?? "",
  );
  const pages = results.get(file)?.pages ?? [];
  const texts = pages.map((page) => wordsOf(pageText(page)).join(" "));
  // Without -layout, pdftotext joins hyphenated words.
  const extracted = execFileSync("pdftotext", ["-layout", join(out, `${file}.pdf`), "-"], { encoding: "utf8" });
  return {
    file,
    pages: pages.length === Number(count),
    // Words in a photograph are work for scene mode.
    phrase: special.includes("photograph")
      ? undefined
      : texts.every((text) => (phrase ? text.includes(phrase) : text === "")),
    pdftotext: Number(recall(texts.flatMap(wordsOf), wordsOf(extracted)).toFixed(4)),
  };
});
console.table(table);
if (table.some(({ pages, phrase, pdftotext }) => !pages || phrase === false || pdftotext < LEAST_RECALL))
  process.exitCode = 1;
