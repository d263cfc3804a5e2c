import { type JobContext, renewOutputs, resultLocation } from "@galley/jobs";
import { inFolder, messageOf } from "@galley/storage";
import pLimit from "p-limit";

/** How long a source must have been left alone: at least this, and longer for each page that would be written. */
const QUIET = { ms: 2000, msPerPage: 100, mostMs: 300_000 };

/** Writes a corrected source's text, ALTO, PDF and other outputs again, so that none is left saying the old text. */
export class Renewal {
  /** Why the last attempt failed, by source. */
  readonly problems = new Map<string, string>();
  private readonly waiting = new Map<string, NodeJS.Timeout>();
  private readonly inTurn = pLimit(1);

  /** @param sources Where the scans are now, if they have moved. */
  constructor(
    private readonly context: JobContext,
    private readonly results: string,
    private readonly sources?: string,
  ) {}

  schedule(name: string, pageCount: number): void {
    clearTimeout(this.waiting.get(name));
    const wait = Math.min(QUIET.mostMs, QUIET.ms + QUIET.msPerPage * pageCount);
    this.waiting.set(
      name,
      setTimeout(() => this.renew(name), wait),
    );
  }

  /** Does at once all that is waiting. */
  async finish(): Promise<void> {
    for (const name of [...this.waiting.keys()]) void this.renew(name);
    await this.inTurn(() => {});
  }

  private renew(name: string): Promise<void> {
    clearTimeout(this.waiting.get(name));
    this.waiting.delete(name);
    return this.inTurn(async () => {
      try {
        await renewOutputs(
          this.context,
          resultLocation(this.results, name),
          this.sources && inFolder(this.sources, name),
        );
        this.problems.delete(name);
      } catch (error) {
        const cause = `${messageOf(error)}. Run galley export once that is put right`;
        this.problems.set(name, `The corrections to ${name} are saved, but not all its outputs have them: ${cause}.`);
      }
    });
  }
}
