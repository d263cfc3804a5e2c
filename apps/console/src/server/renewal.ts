import { type JobContext, renewOutputs, resultLocation, writeVolumes } from "@galley/jobs";
import { folderOf } from "@galley/review";
import { inFolder, messageOf } from "@galley/storage";
import pLimit from "p-limit";

/** How long a source must have been left alone: at least this, and longer for each page that would be written. */
const QUIET = { ms: 2000, msPerPage: 100, mostMs: 300_000 };

/** Writes a corrected source's outputs and its volume again, so that none is left saying the old text. */
export class Renewal {
  /** Why the last attempt failed, by what it was to write. */
  readonly problems = new Map<string, string>();
  private readonly waiting = new Map<string, { timer: NodeJS.Timeout; begin(): void }>();
  private readonly inTurn = pLimit(1);

  /** @param sources Where the scans are now, if they have moved. */
  constructor(
    private readonly context: JobContext,
    private readonly results: string,
    private readonly sources?: string,
  ) {}

  schedule(name: string, pageCount: number): void {
    const { context, results, sources } = this;
    const wait = Math.min(QUIET.mostMs, QUIET.ms + QUIET.msPerPage * pageCount);
    this.later(`the outputs of ${name}`, wait, () =>
      renewOutputs(context, resultLocation(results, name), sources && inFolder(sources, name)),
    );
    this.later(`the volume of ${folderOf(name) || "the top folder"}`, QUIET.mostMs, async () => {
      const order = { results, out: results, formats: [], output: {}, sources, isSelection: true };
      const [outcome] = await writeVolumes(context, order, [{ name }]);
      // A volume that lacks a page is written all the same.
      if (outcome?.error && outcome.pages === 0) throw new Error(outcome.error.message);
    });
  }

  /** Does at once all that is waiting. */
  async finish(): Promise<void> {
    for (const { begin } of [...this.waiting.values()]) begin();
    await this.inTurn(() => {});
  }

  private later(what: string, wait: number, write: () => Promise<unknown>): void {
    const attempt = async (): Promise<void> => {
      try {
        await write();
        this.problems.delete(what);
      } catch (error) {
        const advice = "Run galley export once that is put right.";
        this.problems.set(what, `Corrections are saved, but have not reached ${what}: ${messageOf(error)}. ${advice}`);
      }
    };
    const begin = (): void => {
      clearTimeout(this.waiting.get(what)?.timer);
      this.waiting.delete(what);
      void this.inTurn(attempt);
    };
    clearTimeout(this.waiting.get(what)?.timer);
    this.waiting.set(what, { timer: setTimeout(begin, wait), begin });
  }
}
