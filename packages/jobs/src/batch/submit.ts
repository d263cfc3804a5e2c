import {
  asFolder,
  checkBuckets,
  lastSegment,
  listSources,
  patiently,
  prepareOutput,
  type Selection,
  UsageError,
} from "@galley/storage";
import { shortDigest } from "../plan.ts";
import { type Fleet, wake } from "./fleet.ts";
import type { LiveBatch } from "./ledger.ts";
import { emptyListing, storeListing } from "./listing.ts";
import { BatchRecords } from "./records.ts";
import { BATCH_VERSION, checkBatchName, type ListedSubmission, newRunId, type Submission } from "./submission.ts";

export type Request = Pick<Submission, "selection" | "plan" | "models" | "priority"> & { batch?: string };

const ANNOUNCE_MS = 500;

function scopeOf({ inputs, manifest }: Selection, out: string): string {
  return shortDigest(inputs.map(asFolder), manifest ?? null, asFolder(out));
}

/** The same command gives the same name, so running it again continues the same batch. */
function defaultName({ selection, plan }: Request): string {
  const words = lastSegment(selection.manifest ?? selection.inputs[0]).match(/[A-Za-z0-9]+/g) ?? ["batch"];
  return `${words.join("-").slice(0, 40)}-${scopeOf(selection, plan.out).slice(0, 8)}`;
}

/** Taking over the name of an unfinished batch with other sources would leave those unread. */
function checkNameIsFree(live: LiveBatch | undefined, { selection, plan }: Request): void {
  if (!live?.current || live.current.finished || live.current.state === "cancelled") return;
  const { submission } = live.current;
  if (scopeOf(submission.selection, submission.plan.out) === scopeOf(selection, plan.out)) return;
  throw new UsageError(
    `the batch ${submission.batch} is unfinished and has other sources or another --out: choose another name, or cancel it`,
  );
}

/** Hands a whole listing to the workers: storage first, since it is the record. */
export async function launch(
  fleet: Fleet,
  submission: ListedSubmission,
  say: (news: string) => void,
): Promise<LiveBatch> {
  const { batch, plan, listing } = submission;
  return patiently(async () => {
    await new BatchRecords(fleet.store, plan.out, batch).writeSubmission(submission);
    let live: LiveBatch | undefined;
    // Redis can be emptied between two commands.
    while (!live?.current) {
      await fleet.ledger.commit(submission, { state: "running", ...listing });
      live = await wake(fleet, batch);
    }
    return live;
  }, say);
}

/**
 * Lists the sources into storage and starts the batch. Each producer writes a listing of its own and the newest
 * wins, so two at once need no lock; no worker starts before the listing is whole, so a refusal costs no work.
 */
export async function submit(fleet: Fleet, request: Request, say: (news: string) => void): Promise<LiveBatch> {
  const { store, ledger } = fleet;
  const { selection, plan } = request;
  const batch = checkBatchName(request.batch ?? defaultName(request));
  await checkBuckets(store, [...selection.inputs, plan.out]);
  await prepareOutput(plan.out);
  const records = new BatchRecords(store, plan.out, batch);
  const [live, { newest }] = await Promise.all([ledger.read(batch), records.latest()]);
  checkNameIsFree(live, request);

  const run = newRunId([newest?.run ?? "", live?.current?.submission.run ?? ""].sort()[1]);
  const submission = { version: BATCH_VERSION, ...request, batch, run, submitted: new Date().toISOString() };
  const listing = emptyListing();
  const announce = (): Promise<void> =>
    ledger.announce(submission, { batch, out: plan.out, listed: listing.tally.total, alive: true });
  await records.writeSubmission(submission);
  await announce();
  const heartbeat = setInterval(() => announce().catch(() => {}), ANNOUNCE_MS);
  try {
    await storeListing(records, run, listSources(store, selection, plan), listing, say);
  } catch (error) {
    clearInterval(heartbeat);
    if (error instanceof UsageError)
      await Promise.allSettled([ledger.announce(submission), records.withdraw(run, listing.chunks)]);
    throw error;
  }
  clearInterval(heartbeat);
  return launch(fleet, { ...submission, listing }, say);
}
