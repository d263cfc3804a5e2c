/** The last step of a batch: its volumes, in shares that several workers can write at once. */
import { crc32 } from "node:zlib";
import {
  BatchRecords,
  type Expected,
  type JobContext,
  type ListedSubmission,
  withdrawRenamed,
  writePlannedVolumes,
} from "@galley/jobs";
import type { VolumeShare, VolumesJob } from "@galley/jobs/queue";
import type { SourceEntry } from "@galley/storage";

/** Each share reads the whole record, so they are few. */
const SHARES = { sources: 1000, most: 32 };
/** Looking for renamed sources lists the whole output and holds every source in memory. */
const MOST_FOR_RENAMES = 100_000;
const MOST_FAILURES = 100;

export function sharesOf({ listing, plan }: ListedSubmission): number {
  const { total } = listing.tally;
  return plan.volume || total > MOST_FOR_RENAMES
    ? Math.min(SHARES.most, Math.ceil(total / SHARES.sources))
    : Math.min(1, total);
}

const folderOf = ({ name }: SourceEntry): string => name.slice(0, name.lastIndexOf("/") + 1);

export async function writeShare(
  context: JobContext,
  submission: ListedSubmission,
  { share }: VolumesJob,
): Promise<VolumeShare> {
  const { plan, batch, run, listing } = submission;
  const records = new BatchRecords(context.store, plan.out, batch);
  const shares = sharesOf(submission);
  // A watched batch ends many times, and only the folders that have grown since the last need a look.
  const earlier = await records.readSummary(run);
  let lines = 0;
  let hasTop = false;
  const grown = new Set<string>();
  const arrivals: SourceEntry[] = [];
  for await (const entry of records.entries(submission)) {
    const isNew = !earlier || ++lines > earlier.total + earlier.skipped;
    if (entry.status === "skipped") continue;
    hasTop ||= !folderOf(entry);
    if (isNew) grown.add(folderOf(entry));
    if (isNew && share === 0 && listing.tally.total <= MOST_FOR_RENAMES) arrivals.push(entry);
  }
  await withdrawRenamed(context, plan.out, arrivals);

  // The top folder's volume must not take the name of a folder in it, so those are written together.
  const shareOf = (folder: string): number => (hasTop && !/\/./.test(folder) ? 0 : crc32(folder) % shares);
  const expected: Expected[] = [];
  for await (const entry of records.entries(submission)) {
    if (entry.status === "skipped" || shareOf(folderOf(entry)) !== share) continue;
    if (!grown.has(folderOf(entry)) && !(grown.has("") && !/\/./.test(folderOf(entry)))) continue;
    expected.push({
      name: entry.name,
      origin: entry.origin,
      error: entry.status === "failed" ? entry.error : undefined,
    });
  }
  const outcomes = await writePlannedVolumes(context, plan, expected);
  const failures = outcomes.flatMap(({ uri, error }) => (error ? { uri, ...error } : []));
  const before = new Set(earlier?.volumeFailures?.map(({ uri }) => uri));
  return {
    failures: failures.slice(0, MOST_FAILURES),
    renewed: outcomes.map(({ uri }) => uri).filter((uri) => before.has(uri)),
  };
}
