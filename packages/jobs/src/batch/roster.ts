/** The workers that are alive. */
import { type Connection, fromRedis, PREFIX } from "./redis.ts";

const KEY = `${PREFIX}:workers`;
/** A worker reports every few seconds. This also allows for clocks that differ. */
const SILENT_MS = 30_000;

export interface WorkerReport {
  host: string;
  pid: number;
  version: string;
  engines: number;
  busy: number;
  /** Read since it started. */
  pages: number;
}

export class Roster {
  constructor(private readonly redis: Connection) {}

  /** Gives the worker's last report as Redis had it. If that is not the one that was sent, Redis has lost something. */
  async report(worker: WorkerReport, at: number): Promise<number | undefined> {
    const [id, entry] = [idOf(worker), JSON.stringify({ ...worker, at })];
    const replies = await fromRedis(
      this.redis.multi().hget(KEY, id).hset(KEY, id, entry).pexpire(KEY, SILENT_MS).exec(),
    );
    const earlier = replies?.[0][1] as string | null;
    return earlier ? JSON.parse(earlier).at : undefined;
  }

  async leave(worker: WorkerReport): Promise<void> {
    await fromRedis(this.redis.hdel(KEY, idOf(worker)));
  }

  /** Also forgets those that have fallen silent. */
  async workers(): Promise<WorkerReport[]> {
    const entries = Object.entries(await fromRedis(this.redis.hgetall(KEY))).sort();
    const all: (WorkerReport & { at: number })[] = entries.map(([, entry]) => JSON.parse(entry));
    const silent = all.filter(({ at }) => Date.now() - at > SILENT_MS);
    if (silent.length) await fromRedis(this.redis.hdel(KEY, ...silent.map(idOf)));
    return all.filter((worker) => !silent.includes(worker));
  }
}

function idOf({ host, pid }: WorkerReport): string {
  return `${host}:${pid}`;
}
