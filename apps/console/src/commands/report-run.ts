import { counted, startProgress, version } from "@galley/command";
import { writeOwnFile } from "@galley/jobs";
import { Catalogue, type Summary } from "@galley/review";
import { lastComparison } from "@galley/review/compare";
import {
  checkBuckets,
  checkResults,
  inFolder,
  openStore,
  parseLocation,
  prepareOutput,
  UsageError,
} from "@galley/storage";
import { csvChunks } from "../report/csv.ts";
import { staleNotes, writeHtml } from "../report/html.tsx";
import { percent } from "../view/format.ts";

export async function report(typed: string, flags: { out?: string; sources?: string }): Promise<void> {
  const [results, out] = [parseLocation(typed), parseLocation(flags.out ?? typed)];
  const store = openStore();
  await checkResults(store, results);
  await checkBuckets(store, [out]);
  await prepareOutput(out);
  const catalogue = new Catalogue(store, results);
  const progress = await startProgress();
  const [html, csv] = ["html", "csv"].map((extension) => inFolder(out, `galley-report.${extension}`));
  const write = async (): Promise<Summary> => {
    const summary = catalogue.summary();
    if (catalogue.pages.count({ show: "all" }) === 0)
      throw new UsageError(`there are no results at ${results}: give the --out of an earlier run`);
    const stale = await catalogue.staleScans(flags.sources && parseLocation(flags.sources));
    for (const note of staleNotes(stale)) progress.say(note);
    const comparison = await lastComparison(store, results);
    const context = { store, onNotice: progress.say };
    await writeOwnFile(context, html, "text/html; charset=utf-8", [
      await writeHtml({ catalogue, summary, stale, version, comparison }),
    ]);
    await writeOwnFile(context, csv, "text/csv; charset=utf-8", csvChunks(catalogue.pages.rows({}), stale));
    return summary;
  };
  const { read, failedSources, counts, cer } = await catalogue
    .current(write, (done, toRead) => progress.update(done, toRead, "indexing"))
    .finally(progress.stop);

  const parts = [
    `${counted(read, "page")} read${counts.unread ? ` (${counts.unread} with unread writing)` : ""}`,
    `${failedSources} failed`,
    counts.pending && `${counts.pending} pending`,
    counts.skipped && `${counts.skipped} skipped`,
  ];
  console.log(`${parts.filter(Boolean).join(", ")}; estimated character error ${percent(cer)}\n${html}\n${csv}`);
}
