import { BatchRecords, type BatchStatus, stalled } from "@galley/jobs";
import type { Connection, Fleet, WorkerReport } from "@galley/jobs/queue";
import { connectRedis, control, isSameFolder, joinFleet, liveRegister, liveStatus, retry } from "@galley/jobs/queue";
import type { Catalogue } from "@galley/review";
import { inFolder, messageOf, ServiceError, type Store, UsageError } from "@galley/storage";
import { LRUCache } from "lru-cache";
import pMap from "p-map";

export const ACTIONS = ["retry", "pause", "resume"] as const;
export type Action = (typeof ACTIONS)[number];

export interface ShownBatch extends BatchStatus {
  /** Whether the figures come from Redis. Otherwise they are as last recorded. */
  live: boolean;
  /** It should be running, and Redis does not know it. */
  isLost?: boolean;
}

export interface Operations {
  batches: ShownBatch[];
  /** Whether the console was given a Redis, even one that is down. */
  canSteer: boolean;
  /** Absent without a Redis that answers. */
  workers?: WorkerReport[];
  problem?: string;
}

interface Named {
  batch: string;
  out: string;
}

/** The batches that write into the console's results: from Redis when there is one, and otherwise from their records. */
export class Batches {
  private connecting?: Promise<{ redis: Connection; fleet: Fleet }>;
  private readonly stored = new LRUCache<string, BatchStatus, Named>({
    max: 10_000,
    fetchMethod: (_key, _stale, { context: { out, batch } }) => new BatchRecords(this.store, out, batch).status(),
  });

  constructor(
    private readonly store: Store,
    private readonly catalogue: Catalogue,
    private readonly redisUrl: string | undefined,
  ) {}

  async operations(): Promise<Operations> {
    const canSteer = Boolean(this.redisUrl);
    const recorded = await this.recorded();
    if (!canSteer) return { batches: recorded, canSteer };
    try {
      const fleet = await this.fleet();
      const [known, workers] = await Promise.all([fleet.ledger.readAll(), fleet.roster.workers()]);
      const held = new Map(known.map(liveStatus).map((status) => [status.batch, status]));
      const current = async (status: ShownBatch): Promise<ShownBatch> => {
        const other = held.get(status.batch);
        if (other && (await isSameFolder(other.out, status.out))) {
          // Checking a batch against storage costs several reads, which one that has ended does not need.
          const isOver = status.finished && other.finished === status.finished;
          return { ...(isOver ? other : await liveRegister(fleet).one(status.batch)), out: status.out, live: true };
        }
        if (status.state !== "running") return status;
        return { ...status, isLost: true, problem: "Redis has lost this batch, so nothing is reading it: resume it" };
      };
      return { batches: await pMap(recorded, current, { concurrency: 8 }), canSteer, workers };
    } catch (error) {
      return { batches: recorded, canSteer, problem: messageOf(error) };
    }
  }

  async act(named: Named, action: Action): Promise<void> {
    const fleet = await this.fleet();
    if (!this.names().some(({ batch, out }) => batch === named.batch && out === named.out))
      throw new UsageError(`there is no batch ${named.batch} in these results`);
    if (action === "retry") await retry(fleet, named, () => {});
    else await control(fleet, named, action === "pause" ? "paused" : "running");
  }

  private names(): (Named & { revision: string })[] {
    const { batches, results } = this.catalogue;
    return batches.map(({ batch, folder, revision }) => ({
      batch,
      revision,
      out: folder ? inFolder(results, folder) : results,
    }));
  }

  /** Newest first. A record cannot say whether its batch is moving now, so it shows no speed and no time left. */
  private async recorded(): Promise<ShownBatch[]> {
    const read = async (named: Named & { revision: string }): Promise<ShownBatch[]> => {
      const key = `${named.revision} ${named.out} ${named.batch}`;
      const status = await this.stored.fetch(key, { context: named });
      return status ? [{ ...stalled(status, ""), problem: status.problem, out: named.out, live: false }] : [];
    };
    const all = (await pMap(this.names(), read, { concurrency: 8 })).flat();
    return all.sort((a, b) => (b.submitted ?? "9").localeCompare(a.submitted ?? "9"));
  }

  private async fleet(): Promise<Fleet> {
    if (!this.redisUrl) throw new UsageError("steering a batch needs Redis: start the console with REDIS_URL set");
    this.connecting ??= connectRedis(this.redisUrl, false).then(
      (redis) => ({ redis, fleet: joinFleet(this.store, redis) }),
      (error) => {
        this.connecting = undefined;
        throw error;
      },
    );
    const { redis, fleet } = await this.connecting;
    // A command would wait for the connection, and might take effect long after it was said to have failed.
    if (redis.status !== "ready") throw new ServiceError("cannot reach Redis: check that it is running", true);
    return fleet;
  }
}
