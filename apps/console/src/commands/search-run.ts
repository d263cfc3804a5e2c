import { once } from "node:events";
import { startProgress, warn } from "@galley/command";
import { printable } from "@galley/formats";
import { Catalogue, type FoundRow, parseQuery } from "@galley/review";
import { checkResults, openStore, parseLocation, UsageError } from "@galley/storage";
import type { SearchFlags } from "./search.ts";

function lineOf({ name, page, snippet = [] }: FoundRow, asJson?: boolean): string {
  const pieces = snippet.map(({ text }) => text);
  const hits = snippet.filter(({ isHit }) => isHit).map(({ text }) => text);
  if (asJson) return `${JSON.stringify({ source: name, page, snippet: pieces.join(" "), hits })}\n`;
  const bold = (text: string, i: number): string =>
    process.stdout.isTTY && snippet[i].isHit ? `\u001b[1m${text}\u001b[22m` : text;
  return `${printable(name)}\t${page}\t${pieces.map(printable).map(bold).join(" ")}\n`;
}

export async function search(typed: string, words: string, flags: SearchFlags): Promise<void> {
  if (parseQuery(words).length === 0) throw new UsageError("there is nothing to search for: give letters or digits");
  const [store, results] = [openStore(), parseLocation(typed)];
  await checkResults(store, results);
  const catalogue = new Catalogue(store, results);
  const { pages } = catalogue;
  const folder = flags.folder?.replace(/^\.?\/+/, "").replace(/([^/])$/, "$1/");
  const isEmpty = (within?: string): boolean => pages.list({ folder: within }, 0, 1).length === 0;
  const progress = await startProgress();
  let found = 0;
  const answer = async (): Promise<void> => {
    progress.stop();
    if (isEmpty()) throw new UsageError(`there are no results at ${results}: give the --out of an earlier run`);
    if (isEmpty(folder)) throw new UsageError(`${results} has no results below ${folder}`);
    for (const rows of pages.rows({ folder, search: words, near: flags.near }, flags.limit)) {
      found += rows.length;
      if (!process.stdout.write(rows.map((row) => lineOf(row, flags.json)).join("")))
        await once(process.stdout, "drain");
    }
  };
  const isTrusted = (): boolean =>
    flags.refresh === undefined ? catalogue.seemsCurrent() : !flags.refresh && !isEmpty();
  await catalogue
    .current(answer, (read, toRead) => progress.update(read, toRead, "indexing"), isTrusted)
    .finally(progress.stop);

  if (found === 0) warn(flags.near ? "No page was found." : "No page was found. --near also finds misread words.");
  const unsearched = pages.count({ folder, show: "unfinished" });
  if (unsearched)
    warn(`Not searched, because they failed or have not been read: ${unsearched} of the pages or sources.`);
}
