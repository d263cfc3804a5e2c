import { patiently, UsageError } from "@galley/storage";
import type { Fleet } from "./fleet.ts";
import type { LiveBatch, LiveRun } from "./ledger.ts";
import { isSameFolder, isUnderWay, reconcile } from "./reconcile.ts";
import { BatchRecords } from "./records.ts";
import type { ListedSubmission } from "./submission.ts";

export function nameInUse(batch: string): UsageError {
  return new UsageError(
    `the batch ${batch} is unfinished and has other sources or another --out: choose another name, or cancel it`,
  );
}

/** The run that a new one would follow. It throws while the name belongs to a batch with another output. */
export async function predecessor(fleet: Fleet, batch: string, out: string): Promise<LiveRun | undefined> {
  const live = await reconcile(fleet, batch, out);
  const held = (await fleet.ledger.read(batch))?.current;
  if (isUnderWay(held) && !(await isSameFolder(held.submission.plan.out, out))) throw nameInUse(batch);
  return live?.current;
}

export function isSameListing(a: LiveRun | undefined, b: LiveRun | undefined): boolean {
  return a?.submission.run === b?.submission.run && a?.submission.listing.chunks === b?.submission.listing.chunks;
}

/** Tells Redis of what has just been stored. */
export async function publish(fleet: Fleet, { batch, plan }: ListedSubmission): Promise<LiveBatch> {
  // Redis can be emptied between two commands.
  for (let tries = 0; tries < 10; tries++) {
    const live = await reconcile(fleet, batch, plan.out);
    if (live?.current) return live;
  }
  throw new UsageError(`the record of ${batch} under ${plan.out} was removed while it was being submitted`);
}

/**
 * Hands a whole listing to the workers: storage first, since it is the record.
 * @param earlier The run that the submission was made to follow.
 * @returns Nothing if another producer has got in between. The submission must then be made again, or it would drop
 * what that one asked for.
 */
export function launch(
  fleet: Fleet,
  submission: ListedSubmission,
  earlier: LiveRun | undefined,
  say: (news: string) => void,
): Promise<LiveBatch | undefined> {
  const { batch, run, plan } = submission;
  const records = new BatchRecords(fleet.store, plan.out, batch);
  const attempt = async (): Promise<LiveBatch | undefined> => {
    const latest = await predecessor(fleet, batch, plan.out);
    if (latest?.submission.run !== run) {
      if (!isSameListing(latest, earlier)) return undefined;
      if (latest?.state === "paused") await records.writeControl(run, "paused", Date.now());
      await records.writeSubmission(submission);
    }
    return publish(fleet, submission);
  };
  return patiently(() => fleet.ledger.exclusively(batch, attempt), say);
}
