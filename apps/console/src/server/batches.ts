import type { BatchStatus } from "@galley/jobs";
import { BatchRecords } from "@galley/jobs";
import {
  connectRedis,
  control,
  type Fleet,
  joinFleet,
  liveStatus,
  Roster,
  retry,
  type WorkerReport,
} from "@galley/jobs/queue";
import type { Catalogue } from "@galley/review";
import type { Store } from "@galley/storage";
import { asFolder, messageOf, UsageError } from "@galley/storage";
import { LRUCache } from "lru-cache";
import pMap from "p-map";

export const ACTIONS = ["retry", "pause", "resume"] as const;
export type Action = (typeof ACTIONS)[number];
const STORED_MS = 10_000;

export interface Operations {
  batches: (BatchStatus & { live: boolean })[];
  /** Absent without Redis. */
  workers?: WorkerReport[];
  problem?: string;
}

const idOf = ({ batch, out }: { batch: string; out: string }): string => `${asFolder(out)} ${batch}`;

/** The batches that write into the console's results: from Redis when there is one, and otherwise from their records. */
export class Batches {
  private connecting?: Promise<Fleet & { roster: Roster }>;
  private readonly stored = new LRUCache<string, BatchStatus, BatchRecords>({
    max: 10_000,
    ttl: STORED_MS,
    fetchMethod: (_key, _stale, { context }) => context.status(),
  });

  constructor(
    private readonly store: Store,
    private readonly catalogue: Catalogue,
    private readonly redisUrl: string | undefined,
  ) {}

  async operations(): Promise<Operations> {
    const { batches, ...rest } = await this.live().catch(
      (error): Operations => ({ batches: [], problem: messageOf(error) }),
    );
    const known = new Set(batches.map(idOf));
    const fromRecords = async (named: Catalogue["batches"][number]): Promise<Operations["batches"]> => {
      const status = await this.stored.fetch(idOf(named), {
        context: new BatchRecords(this.store, named.out, named.batch),
      });
      return status ? [{ ...status, out: named.out, live: false }] : [];
    };
    const others = await pMap(
      this.catalogue.batches.filter((named) => !known.has(idOf(named))),
      fromRecords,
      { concurrency: 8 },
    );
    const all = [...batches, ...others.flat()].sort((a, b) => (b.submitted ?? "~").localeCompare(a.submitted ?? "~"));
    return { batches: all, ...rest };
  }

  async act(named: { batch: string; out: string }, action: Action): Promise<void> {
    const fleet = await this.fleet();
    if (!(await this.operations()).batches.some((status) => idOf(status) === idOf(named))) {
      throw new UsageError(`there is no batch ${named.batch} in these results`);
    }
    const live = await fleet.ledger.read(named.batch);
    if (live && idOf(liveStatus(live)) !== idOf(named))
      throw new UsageError(`${named.batch} now names a batch with other results`);
    if (action === "retry") await retry(fleet, named, () => {});
    else await control(fleet, named, action === "pause" ? "paused" : "running");
  }

  private async live(): Promise<Operations> {
    if (!this.redisUrl) return { batches: [] };
    const { ledger, roster } = await this.fleet();
    const ours = ({ out }: BatchStatus): boolean => asFolder(out).startsWith(asFolder(this.catalogue.results));
    const batches = (await ledger.readAll()).map(liveStatus).filter(ours);
    return { batches: batches.map((status) => ({ ...status, live: true })), workers: await roster.workers() };
  }

  private async fleet(): Promise<Fleet & { roster: Roster }> {
    if (!this.redisUrl) throw new UsageError("steering a batch needs Redis: start the console with REDIS_URL set");
    this.connecting ??= connectRedis(this.redisUrl, false).then(
      (redis) => ({ ...joinFleet(this.store, redis), roster: new Roster(redis) }),
      (error) => {
        this.connecting = undefined;
        throw error;
      },
    );
    return this.connecting;
  }
}
