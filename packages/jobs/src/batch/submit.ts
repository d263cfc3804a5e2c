import {
  asFolder,
  checkBuckets,
  type Entry,
  lastSegment,
  listSources,
  prepareOutput,
  type Selection,
  UsageError,
} from "@galley/storage";
import { type Plan, shortDigest } from "../plan.ts";
import type { Fleet } from "./fleet.ts";
import { launch, nameInUse, predecessor } from "./launch.ts";
import type { LiveBatch, LiveRun } from "./ledger.ts";
import { emptyListing, storeListing } from "./listing.ts";
import { isUnderWay } from "./reconcile.ts";
import { BatchRecords, isPending } from "./records.ts";
import { BATCH_VERSION, checkBatchName, newRunId, type Submission } from "./submission.ts";

export type Request = Omit<Submission, "version" | "batch" | "run" | "submitted" | "listing"> & { batch?: string };

const ANNOUNCE_MS = 500;

export function scopeOf({ inputs, manifest }: Selection, out: string): string {
  return shortDigest(inputs.map(asFolder), manifest ?? null, asFolder(out));
}

/** The same command gives the same name, so running it again continues the same batch. */
export function nameOf({ batch, selection, plan }: Request): string {
  if (batch !== undefined) return checkBatchName(batch);
  const words = lastSegment(selection.manifest ?? selection.inputs[0]).match(/[A-Za-z0-9]+/g) ?? ["batch"];
  return `${words.join("-").slice(0, 40)}-${scopeOf(selection, plan.out).slice(0, 8)}`;
}

/** What two requests must agree on to be served by one run. */
export function termsOf({ plan: { out, formats, volume, force, ...rest }, models }: Request): string {
  return shortDigest(rest, models);
}

/** A run takes over from an unfinished one, so it must also do all that that one was asked to. */
function inheriting(request: Request, { submission: earlier }: LiveRun): Request {
  const { selection, plan } = request;
  if (scopeOf(earlier.selection, plan.out) !== scopeOf(selection, plan.out)) throw nameInUse(earlier.batch);
  if (termsOf(earlier) !== termsOf(request)) {
    throw new UsageError(
      `the batch ${earlier.batch} is unfinished and has other settings or another model: wait for it, or cancel it`,
    );
  }
  const formats = [...new Set([...earlier.plan.formats, ...plan.formats])];
  const volume = (earlier.plan.volume ?? plan.volume) && [
    ...new Set([earlier.plan, plan].flatMap((each) => each.volume ?? [])),
  ];
  const notify = [...new Set([...(earlier.notify ?? []), ...(request.notify ?? [])])];
  return {
    ...request,
    plan: { ...plan, formats, volume, force: plan.force || earlier.plan.force },
    ...(notify.length > 0 && { notify }),
  };
}

/** Every line of a run as it stands. */
export function entriesOf({ store, ledger }: Fleet, { submission }: LiveRun): AsyncIterable<Entry> {
  const records = new BatchRecords(store, submission.plan.out, submission.batch);
  return records.entries(submission, (chunk) => ledger.outcomes(submission, chunk));
}

/** A manifest may be rewritten between two submissions, and the rows that have gone from it were accepted too. */
async function* withUnread(entries: AsyncIterable<Entry>, earlier: AsyncIterable<Entry>): AsyncIterable<Entry> {
  const unread = new Map<string, Entry>();
  for await (const entry of earlier) if (isPending(entry)) unread.set(entry.uri, entry);
  for await (const entry of entries) {
    unread.delete(entry.uri);
    yield entry;
  }
  yield* unread.values();
}

/**
 * Lists the sources into storage and starts the batch. No worker starts before the listing is whole, so a refusal
 * costs no work.
 * @param list Gives the sources, in place of a listing of the request's inputs.
 */
export async function submit(
  fleet: Fleet,
  request: Request,
  say: (news: string) => void,
  list = (plan: Plan): AsyncIterable<Entry> => listSources(fleet.store, request.selection, plan),
): Promise<LiveBatch> {
  const { store, ledger } = fleet;
  const { selection } = request;
  const { out } = request.plan;
  const batch = nameOf(request);
  await checkBuckets(store, [...selection.inputs, out]);
  await prepareOutput(out);
  const records = new BatchRecords(store, out, batch);

  for (;;) {
    const [earlier, { newest }] = await Promise.all([predecessor(fleet, batch, out), records.latest()]);
    const whole = isUnderWay(earlier) ? inheriting(request, earlier) : request;
    const held = (await ledger.read(batch))?.current?.submission.run;
    const run = newRunId([newest?.run ?? "", held ?? ""].sort()[1]);
    const submission = { version: BATCH_VERSION, ...whole, batch, run, submitted: new Date().toISOString() };
    const listing = emptyListing();
    const announce = (): Promise<void> =>
      ledger.announce(submission, { batch, out, listed: listing.tally.total, alive: true });
    const withdraw = (): Promise<unknown> =>
      Promise.allSettled([ledger.announce(submission), records.withdraw(run, listing.chunks)]);
    await records.writeSubmission(submission);
    await announce();
    const heartbeat = setInterval(() => announce().catch(() => {}), ANNOUNCE_MS);
    try {
      const carries = isUnderWay(earlier) && (selection.manifest || request.watch);
      const entries = carries ? withUnread(list(whole.plan), entriesOf(fleet, earlier)) : list(whole.plan);
      await storeListing(records, run, entries, listing, say).finally(() => clearInterval(heartbeat));
      if (!listing.tally.total && !request.watch)
        throw new UsageError(`there is no scan to read in ${selection.manifest ?? selection.inputs.join(", ")}`);
      const live = await launch(fleet, { ...submission, listing }, earlier, say);
      if (live) return live;
      await withdraw();
    } catch (error) {
      clearInterval(heartbeat);
      if (error instanceof UsageError) await withdraw();
      throw error;
    }
  }
}
