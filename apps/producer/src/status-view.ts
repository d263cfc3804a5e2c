import { TABLE_STYLE } from "@galley/command";
import { printable } from "@galley/formats";
import type { BatchStatus } from "@galley/jobs";
import Table from "cli-table3";
import prettyMs from "pretty-ms";

const COUNTS = ["total", "done", "failed", "pending", "skipped", "pages"] as const;

export function batchTable(statuses: BatchStatus[]): string {
  const head = ["batch", "state", ...COUNTS, "pages/s", "time left"];
  const table = new Table({ head, style: TABLE_STYLE, colAligns: head.map((_, i) => (i < 2 ? "left" : "right")) });
  for (const status of statuses) {
    const left = status.secondsLeft ? prettyMs(status.secondsLeft * 1000, { unitCount: 2 }) : "";
    table.push([status.batch, status.state, ...COUNTS.map((count) => status[count]), status.pagesPerSecond, left]);
  }
  const problems = statuses.flatMap(({ batch, problem }) => (problem ? [printable(`${batch}: ${problem}`)] : []));
  return [table.toString(), ...problems].join("\n");
}

export function describe(status: BatchStatus): string {
  const causes = status.failures.map(
    ({ code, count, example }) => `${count} failed as ${code}, such as ${example.uri}: ${example.message}`,
  );
  const volumes = (status.volumeFailures ?? []).map(({ uri, message }) => `The volume ${uri} failed: ${message}`);
  const lines = [...causes, ...volumes, `Results: ${status.out}`];
  if (status.failed) lines.push(`Every failure: galley status ${status.batch} --list failed`);
  return [batchTable([status]), ...lines.map(printable)].join("\n");
}

/** Several batches as one, so that a script can read the same counts with or without a batch's name. */
export function overall(batches: BatchStatus[]): object {
  const sums = [...COUNTS, "reused" as const].map((count) => [
    count,
    batches.reduce((sum, batch) => sum + batch[count], 0),
  ]);
  const complete = batches.length > 0 && batches.every((batch) => batch.complete);
  return { ...Object.fromEntries(sums), complete, batches };
}
