import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, fromRedis, PREFIX } from "@galley/jobs/queue";
import { type HostGate, localGate, webConnections } from "@galley/storage";

/** A worker that dies gives its turn back after this long. */
const LEASE_MS = 15_000;
const POLL_MS = 100;

/** KEYS are a host's turns. Takes or renews one for ARGV[1], and gives its key. */
const TAKE = `
for _, key in ipairs(KEYS) do
  if (redis.call('GET', key) or ARGV[1]) == ARGV[1] then
    redis.call('SET', key, ARGV[1], 'PX', ${LEASE_MS})
    return key
  end
end`;
const GIVE_BACK = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end";

/** A whole fleet puts no more load on a web host than one command does. */
export function fleetGate(redis: Connection): HostGate {
  const local = localGate();
  const restKey = (host: string): string => `${PREFIX}:host:${host}:rest`;
  const restLeft = (host: string): Promise<number> => fromRedis(redis.pttl(restKey(host)));
  return {
    hold: (host, work) =>
      local.hold(host, async () => {
        const holder = randomUUID();
        const run = (script: string, keys: string[]): Promise<string | null> =>
          fromRedis(redis.eval(script, keys.length, ...keys, holder) as Promise<string | null>);
        const turns = Array.from({ length: webConnections() }, (_, i) => `${PREFIX}:host:${host}:${i}`);
        let turn = await run(TAKE, turns);
        for (; !turn; turn = await run(TAKE, turns)) await sleep(POLL_MS * (0.5 + Math.random()));
        const held = [turn];
        const renewal = setInterval(() => run(TAKE, held).catch(() => {}), LEASE_MS / 3);
        try {
          return await work();
        } finally {
          clearInterval(renewal);
          await run(GIVE_BACK, held).catch(() => {});
        }
      }),
    async rest(host, ms) {
      if (ms > (await restLeft(host))) await fromRedis(redis.set(restKey(host), 1, "PX", Math.ceil(ms)));
    },
    restLeft,
  };
}
