import pLimit, { type LimitFunction } from "p-limit";
import { Engine, type EngineOptions } from "./engine.ts";

/** An engine costs half a CPU second to start and warm up, which takes about this many pages or seconds to repay. */
const PAGES_AN_ENGINE = 25;
const SOLO_SECONDS = 5;

/** Engines with one thread each. A process starts only when every one that runs is busy. */
export class EnginePool {
  private readonly engines: Engine[];
  private readonly idle: Engine[];
  private readonly limit: LimitFunction;
  private growth?: NodeJS.Timeout;
  private finished = 0;

  /** @param frugal Whether to hold engines back until the job is known to be long. */
  constructor(
    readonly size: number,
    options: EngineOptions,
    frugal = false,
  ) {
    this.engines = Array.from({ length: size }, () => new Engine(options));
    this.idle = [...this.engines];
    this.limit = pLimit(frugal ? 1 : size);
  }

  /** How many sources to have in hand: for each engine, one being read, one being fetched and one being stored. */
  get maxInFlight(): number {
    return 3 * this.size;
  }

  get busy(): number {
    return this.limit.activeCount;
  }

  /** Lets as many engines start as a job of at least this many pages repays. */
  expect(pages: number): void {
    const repaid = Math.min(this.size, Math.floor(pages / PAGES_AN_ENGINE));
    this.limit.concurrency = Math.max(this.limit.concurrency, repaid);
  }

  /** Lends an engine, first come first served. */
  use<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    this.growth ??= setTimeout(() => this.grow(this.isNearlyDone), 1000 * SOLO_SECONDS).unref();
    return this.limit(async () => {
      const engine = this.idle.pop() as Engine;
      try {
        return await work(engine);
      } finally {
        this.idle.push(engine);
        this.finished++;
      }
    });
  }

  /** Whether little waits: under half of what has been done, and of what a long job keeps in hand. */
  private get isNearlyDone(): boolean {
    return 2 * this.limit.pendingCount < Math.min(this.finished, this.maxInFlight);
  }

  private grow(later = false): void {
    if (later) setTimeout(() => this.grow(), 1000 * SOLO_SECONDS).unref();
    else this.limit.concurrency = this.size;
  }

  /** Ends every process at once. Work in hand fails with a passing ServiceError. */
  async close(): Promise<void> {
    await Promise.all(this.engines.map((engine) => engine.stop()));
  }
}
