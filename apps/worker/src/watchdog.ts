import type { ListedSubmission } from "@galley/jobs";
import type { RunId } from "@galley/jobs/queue";
import { type Fleet, needsFeeder, revive } from "@galley/jobs/queue";
import { messageOf } from "@galley/storage";
import type { Logger } from "pino";

/**
 * Remembers the batches that this worker has served, and sees that each still has its place in Redis and a feeder.
 * So a batch outlives a Redis that loses everything, as long as one of its workers lives.
 */
export class BatchWatchdog {
  private readonly outs = new Map<string, string>();
  private readonly submissions = new Map<string, ListedSubmission>();

  constructor(
    private readonly fleet: Fleet,
    private readonly log: Logger,
  ) {}

  watch(batch: string, out: string): void {
    this.outs.set(batch, out);
  }

  /** Undefined when the run is no longer its batch's. */
  async submission({ batch, run }: RunId): Promise<ListedSubmission | undefined> {
    let submission = this.submissions.get(batch);
    if (submission?.run !== run) submission = (await this.fleet.ledger.read(batch))?.current?.submission;
    if (submission?.run !== run) return undefined;
    this.submissions.set(batch, submission);
    this.watch(batch, submission.plan.out);
    return submission;
  }

  /** A command may have died between changing a batch and waking its feeder. */
  async watchAll(): Promise<void> {
    for (const { current } of await this.fleet.ledger.readAll()) {
      if (current && needsFeeder(current)) this.watch(current.submission.batch, current.submission.plan.out);
    }
  }

  async tend(): Promise<void> {
    for (const [batch, out] of this.outs) {
      try {
        const current = (await revive(this.fleet, batch, out))?.current;
        if (current && needsFeeder(current)) continue;
        this.outs.delete(batch);
        this.submissions.delete(batch);
      } catch (error) {
        this.log.warn({ batch, error: messageOf(error) }, "cannot check on the batch");
      }
    }
  }
}
