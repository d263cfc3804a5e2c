import { writeCsv } from "@galley/console/report/csv";
import { writeHtml } from "@galley/console/report/html";
import { percent } from "@galley/console/view/format";
import { Catalogue } from "@galley/jobs/catalogue/catalogue";
import { summarise } from "@galley/jobs/catalogue/summary";
import { unreadSources } from "@galley/jobs/catalogue/unread";
import { UsageError } from "@galley/jobs/errors";
import { checkBuckets, checkResults, prepareOutput } from "@galley/jobs/store/health";
import { inFolder, parseLocation } from "@galley/jobs/store/location";
import { openStore } from "@galley/jobs/store/open";
import { version } from "../installation.ts";
import { counted, startProgress } from "../terminal.ts";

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
