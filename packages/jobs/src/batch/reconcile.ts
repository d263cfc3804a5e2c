/** Storage is the record. Redis may have been emptied, or restored from an old snapshot, so it is checked against it. */
import { realpath } from "node:fs/promises";
import { asFolder, isS3 } from "@galley/storage";
import { type Fleet, wake } from "./fleet.ts";
import type { LiveBatch, LiveRun } from "./ledger.ts";
import { BatchRecords } from "./records.ts";
import { standingOf } from "./status.ts";
import type { ListedSubmission } from "./submission.ts";

export async function isSameFolder(a: string, b: string): Promise<boolean> {
  if (asFolder(a) === asFolder(b)) return true;
  if (isS3(a) || isS3(b)) return false;
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  return (await real(a)) === (await real(b));
}

/** Whether the run has work that somebody still expects to be done. */
export function isUnderWay(run: LiveRun | undefined): run is LiveRun {
  return run?.state === "running" || run?.state === "paused";
}

async function storedRun(fleet: Fleet, records: BatchRecords, submission: ListedSubmission): Promise<LiveRun> {
  const { report, epoch } = await records.readState(submission);
  if (report.finished && (await records.owesNotice(submission, report))) await fleet.queue.notify(submission, report);
  return { ...standingOf(report), submission, epoch, next: 0 };
}

/** Makes Redis hold the stored run. Gives whether anything changed. */
async function adopt({ ledger }: Fleet, stored: LiveRun, held: LiveRun | undefined, replacing = ""): Promise<boolean> {
  const { submission, state, epoch, finished } = stored;
  if (held?.submission.run !== submission.run || (finished && !held.finished)) {
    // An unfinished run is counted afresh, as its feeder meets each chunk of the record.
    return ledger.commit(submission, finished ? stored : { state, ...submission.listing }, epoch, replacing);
  }
  const grown = submission.listing.chunks > held.submission.listing.chunks && (await ledger.extend(submission));
  const steered = state !== "complete" && epoch > held.epoch && (await ledger.control(submission, state, epoch));
  return grown || steered;
}

/**
 * Brings Redis into line with the batch's records under `out`, and gives the batch as it then stands.
 * Redis has one place for each name. A batch under way keeps it, and its namesake comes back `detached`.
 * @param out By default, the output that Redis knows for this name.
 */
export async function reconcile(fleet: Fleet, batch: string, out?: string): Promise<LiveBatch | undefined> {
  const { ledger, store } = fleet;
  let live = await ledger.read(batch);
  const heldOut = live?.current?.submission.plan.out;
  const folder = out ?? heldOut ?? live?.listing?.out;
  if (!folder) return undefined;
  const records = new BatchRecords(store, folder, batch);
  const { newest, listed } = await records.latest();
  const stored = listed && (await storedRun(fleet, records, listed));

  const namesake = heldOut !== undefined && !(await isSameFolder(heldOut, folder));
  if (namesake) {
    if (isUnderWay(live?.current)) live = await reconcile(fleet, batch);
    if (isUnderWay(live?.current) || !isUnderWay(stored)) return stored && { current: stored, detached: true };
  }
  const replacing = namesake ? live?.current?.submission.run : undefined;
  const changed = stored && (await adopt(fleet, stored, live?.current, replacing));
  if (newest && !newest.listing && !live)
    await ledger.announce(newest, { batch, out: folder, listed: 0, alive: false });
  if (changed) await wake(fleet, stored.submission);
  return ledger.read(batch);
}
