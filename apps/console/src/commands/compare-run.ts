import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { counted, EXIT, modelFolder, startProgress, warn } from "@galley/command";
import { loadModels } from "@galley/core/models";
import { writeOwnFile } from "@galley/jobs";
import {
  addToComparison,
  type ComparedPage,
  comparedPages,
  compareResults,
  emptyComparison,
  resultNames,
  storeComparison,
} from "@galley/review/compare";
import {
  checkBuckets,
  checkResults,
  inFolder,
  openStore,
  parseLocation,
  prepareOutput,
  spoolPath,
  UsageError,
} from "@galley/storage";
import { csvHead, csvRows } from "../report/csv.ts";
import { percent } from "../view/format.ts";
import type { CompareFlags } from "./compare.ts";

const rounded = (value: number | undefined, digits: number): number | undefined =>
  value && Number(value.toFixed(digits));

const COLUMNS: Record<string, (row: ComparedPage) => unknown> = {
  source: (row) => row.name,
  page: (row) => row.page,
  agreement: (row) => rounded(row.comparison?.agreement, 4),
  better: (row) => row.comparison?.better,
  galley_errors: (row) => rounded(row.comparison?.errors, 1),
  earlier_errors: (row) => rounded(row.comparison?.earlierErrors, 1),
  galley_characters: (row) => row.comparison?.characters,
  earlier_characters: (row) => row.comparison?.earlierCharacters,
  earlier_file: (row) => row.earlierFile,
  note: (row) => row.note,
};

export async function compare(typed: string, flags: CompareFlags): Promise<void> {
  const [results, earlier, out] = [typed, flags.with, flags.out ?? typed].map(parseLocation);
  const store = openStore();
  await checkResults(store, results);
  await checkBuckets(store, [earlier, out]);
  const { names, revision } = await resultNames(store, results);
  if (!names.length) throw new UsageError(`there are no results at ${results}: give the --out of an earlier run`);
  const { languages } = await loadModels((await modelFolder(store, flags, {})).path);

  const summary = emptyComparison(earlier, revision);
  const progress = await startProgress();
  async function* chunks(): AsyncIterable<string> {
    yield csvHead(Object.keys(COLUMNS));
    let sources = 0;
    for await (const rows of compareResults({ store, results, names, earlier, languages })) {
      for (const row of rows) {
        addToComparison(summary, row);
        if (row.failed) progress.say(`failed: ${row.name}: ${row.note}`);
      }
      progress.update(++sources, names.length, "comparing");
      yield csvRows(rows.map((row) => Object.values(COLUMNS).map((cell) => cell(row))));
    }
  }
  const spool = spoolPath();
  await writeFile(spool, chunks()).finally(progress.stop);
  const { counts, agreement } = summary;
  const pages = comparedPages(summary);
  if (!pages && !counts.failed)
    throw new UsageError(
      `no earlier OCR under ${earlier} matches a result by its name and its number of pages, such as ${names[0]}`,
    );

  await prepareOutput(out);
  const csv = inFolder(out, "galley-comparison.csv");
  await writeOwnFile({ store, onNotice: warn }, csv, "text/csv; charset=utf-8", createReadStream(spool));
  await storeComparison(store, results, summary);
  const parts = [
    `Galley is likelier better on ${counts.galley}, the earlier OCR on ${counts.earlier}, and ${counts.same} cannot be told apart`,
    counts.unmatched && `${counted(counts.unmatched, "page")} had no earlier OCR`,
    counts.failed && `${counted(counts.failed, "source")} failed`,
  ];
  if (flags.json) console.log(JSON.stringify({ pages, agreement, ...counts, csv }));
  else
    console.log(
      `${counted(pages, "page")} compared, with ${percent(agreement)} agreement\n${parts.filter(Boolean).join("; ")}\n${csv}`,
    );
  if (counts.failed) process.exitCode = EXIT.someFailed;
}
