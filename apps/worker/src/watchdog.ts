import type { ListedSubmission } from "@galley/jobs";
import { type Fleet, liveStatus, type RunId, reconcile, wake } from "@galley/jobs/queue";
import { isPassing, messageOf } from "@galley/storage";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import type { Logger } from "pino";

/** How long a running batch may go without its feeder, and how many are looked at, by how much the queue holds. */
const SWEEP = {
  waiting: { quietMs: 120_000, batches: 1 },
  inHand: { quietMs: 5000, batches: 5 },
  empty: { quietMs: 2000, batches: 100 },
};

/**
 * Sees that Redis agrees with storage about the batches that this worker serves, and that none has lost its jobs.
 * So a batch outlives a Redis that loses everything or goes back in time, as long as one of its workers lives.
 */
export class BatchWatchdog {
  private readonly outs = new LRUCache<string, string>({ max: 10_000 });
  /** Runs that have been checked against storage since Redis was last in doubt. */
  private readonly checks = new LRUCache<string, Promise<unknown>>({ max: 10_000 });
  private readonly submissions = new LRUCache<string, ListedSubmission>({ max: 1000 });
  /** Batches that are still to be checked. It is undefined until Redis's own have been added. */
  private doubted?: Set<string>;

  constructor(
    private readonly fleet: Fleet,
    private readonly log: Logger,
  ) {}

  watch(batch: string, out: string): void {
    this.outs.set(batch, out);
  }

  /** Redis may have lost something, so nothing that it holds is acted on before it has been checked. */
  doubt(): void {
    this.checks.clear();
    this.doubted = undefined;
  }

  /** Checks the batch against storage, the first time that one of its jobs comes. */
  async confirm({ batch, run }: RunId): Promise<void> {
    const check = this.checks.get(run) ?? this.check(batch);
    this.checks.set(run, check);
    await check.catch((error) => {
      this.checks.delete(run);
      throw error;
    });
  }

  /** Undefined when the run is no longer its batch's. */
  async submission({ batch, run }: RunId): Promise<ListedSubmission | undefined> {
    const submission = this.submissions.get(run) ?? (await this.fleet.ledger.read(batch))?.current?.submission;
    if (submission?.run !== run) return undefined;
    this.submissions.set(run, submission);
    return submission;
  }

  /** Unless Redis is in doubt, its cost does not depend on the number of batches. */
  async tend(): Promise<void> {
    const { ledger, queue } = this.fleet;
    if (!this.doubted) {
      const doubted = new Set(this.outs.keys());
      for (const live of await ledger.readAll()) doubted.add(liveStatus(live).batch);
      this.doubted = doubted;
    }
    const { doubted } = this;
    const recheck = async (batch: string): Promise<void> => {
      try {
        const current = (await this.check(batch))?.current;
        // A command may have died between changing the batch and calling its feeder.
        if (current && !current.fed) await wake(this.fleet, current.submission);
        doubted.delete(batch);
      } catch (error) {
        this.log.warn({ batch, error: messageOf(error) }, "cannot check on the batch");
        // A record that is out of reach for good is left to the batch's own jobs, if it has any.
        if (!isPassing(error)) doubted.delete(batch);
      }
    };
    await pMap([...doubted], recheck, { concurrency: 4 });

    const { wait, prioritized, active, delayed } = await queue.counts();
    const { quietMs, batches } = SWEEP[wait + prioritized ? "waiting" : active + delayed ? "inHand" : "empty"];
    for (const { fed = 0, submission } of await ledger.sampleRunning(batches))
      if (Date.now() - fed > quietMs) await wake(this.fleet, submission);
  }

  private async check(batch: string): ReturnType<typeof reconcile> {
    const live = (await reconcile(this.fleet, batch)) ?? (await reconcile(this.fleet, batch, this.outs.get(batch)));
    if (live?.current) this.watch(batch, live.current.submission.plan.out);
    return live;
  }
}
