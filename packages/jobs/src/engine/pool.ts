import pLimit, { type LimitFunction } from "p-limit";
import { Engine, type EngineOptions } from "./engine.ts";

/** Engines with one thread each. A process starts only when every one that runs is busy. */
export class EnginePool {
  private readonly engines: Engine[];
  private readonly idle: Engine[];
  private readonly limit: LimitFunction;
  private growth?: NodeJS.Timeout;

  /** @param soloSeconds For how long the first engine works alone. */
  constructor(
    readonly size: number,
    options: EngineOptions,
    private readonly soloSeconds = 0,
  ) {
    this.engines = Array.from({ length: size }, () => new Engine(options));
    this.idle = [...this.engines];
    this.limit = pLimit(soloSeconds > 0 ? 1 : size);
  }

  /** How many sources to have in hand: for each engine, one being read, one being fetched and one being stored. */
  get appetite(): number {
    return 3 * this.size;
  }

  get busy(): number {
    return this.limit.activeCount;
  }

  /** Lends an engine, first come first served. */
  use<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    this.growth ??= setTimeout(() => {
      this.limit.concurrency = this.size;
    }, 1000 * this.soloSeconds).unref();
    return this.limit(async () => {
      const engine = this.idle.pop() as Engine;
      try {
        return await work(engine);
      } finally {
        this.idle.push(engine);
      }
    });
  }

  /** Ends every process at once. Work in hand fails with a passing ServiceError. */
  async close(): Promise<void> {
    await Promise.all(this.engines.map((engine) => engine.stop()));
  }
}
