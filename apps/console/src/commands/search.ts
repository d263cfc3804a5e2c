import { wholeNumber } from "@galley/command";
import type { Command } from "commander";

export interface SearchFlags {
  near?: boolean;
  folder?: string;
  limit?: number;
  json?: boolean;
  refresh?: boolean;
}

export function registerSearch(program: Command): void {
  program
    .command("search")
    .description("find the pages on which words or phrases stand")
    .argument("<results>", "the folder or s3:// prefix that was given as --out")
    .argument("<words...>", `a page must have them all; '"in quotes"' is a phrase, and smith* lets a word run on`)
    .option("--near", "also find words that are one letter away, as when misread")
    .option("--folder <path>", "only below this folder of the results")
    .option("--limit <n>", "stop after this many pages", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .option("--refresh", "look at every result for changes, however many there are")
    .option("--no-refresh", "answer from the index as it stands, without looking for changed results")
    .option("--json", "print a line of JSON for each page")
    .action(async (results, words, flags) => (await import("./search-run.ts")).search(results, words.join(" "), flags));
}
