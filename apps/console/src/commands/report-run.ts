import { counted, startProgress, version } from "@galley/command";
import { Catalogue, summarise, unreadSources } from "@galley/review";
import {
  checkBuckets,
  checkResults,
  inFolder,
  openStore,
  parseLocation,
  prepareOutput,
  UsageError,
} from "@galley/storage";
import { writeCsv } from "../report/csv.ts";
import { writeHtml } from "../report/html.tsx";
import { percent } from "../view/format.ts";

export async function report(typed: string, flags: { out?: string }): Promise<void> {
  const [results, out] = [parseLocation(typed), parseLocation(flags.out ?? typed)];
  const store = openStore();
  await checkResults(store, results);
  await checkBuckets(store, [out]);
  await prepareOutput(out);
  const catalogue = await Catalogue.open(store, results);
  const progress = await startProgress();
  await catalogue.refresh((read, toRead) => progress.update(read, toRead, "indexing")).finally(progress.stop);
  const rows = catalogue.rows().concat(await unreadSources(store, catalogue));
  if (rows.length === 0) throw new UsageError(`there are no results at ${results}: give the --out of an earlier run`);

  const [html, csv] = ["html", "csv"].map((extension) => inFolder(out, `galley-report.${extension}`));
  await store.write(html, await writeHtml(results, rows, version), "text/html; charset=utf-8");
  await store.write(csv, writeCsv(rows), "text/csv; charset=utf-8");
  const { counts, cer } = summarise(rows);
  const pending = counts.pending ? `, ${counts.pending} pending` : "";
  const read = `${counted(counts.ok + counts.blank, "page")} read, ${counts.failed} failed${pending}`;
  console.log(`${read}; estimated character error ${percent(cer)}\n${html}\n${csv}`);
}
