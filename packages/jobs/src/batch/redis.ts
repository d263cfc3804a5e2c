import { isIP } from "node:net";
import { messageOf, ServiceError, UsageError } from "@galley/storage";
import { Cluster, Redis, type RedisOptions } from "ioredis";

export type Connection = Redis | Cluster;

/** The braces put all of Galley's keys in one slot, which Redis Cluster needs for scripts. */
export const PREFIX = "{galley}";
const DEFAULT_URL = "redis://127.0.0.1:6379";
const CONNECT_SECONDS = 5;
const COMMAND_SECONDS = 10;

/** Connections whose user may not run INFO, as under `+@all -@dangerous`. */
const withoutInfo = new WeakSet<Connection>();

/** What BullMQ's queues and workers need. It runs INFO to learn the server's version, and cannot start if that fails. */
export function queueOptions(connection: Connection): {
  connection: Connection;
  prefix: string;
  skipVersionCheck: boolean;
} {
  return { connection, prefix: PREFIX, skipVersionCheck: withoutInfo.has(connection) };
}

/** The URL may hold a password, so no message repeats it. */
function hostOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.host && /^rediss?:$/.test(parsed.protocol)) return parsed.host;
  throw new UsageError("REDIS_URL must look like redis://host:6379 or rediss://user:password@host:6380");
}

/** A Cluster's node sends the client on to the node that holds the key. */
function unlessElsewhere(error: Error): void {
  if (!/^(MOVED|ASK|LOADING|CLUSTERDOWN)/.test(error.message)) throw error;
}

async function open<T extends Connection>(client: T, host: string): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  // The listener stays on: once connected, a lost connection shows in the commands that wait for it.
  const refusal = new Promise<never>((_, reject) => {
    client.on("error", reject);
    timer = setTimeout(() => reject(new Error(`no answer for ${CONNECT_SECONDS} s`)), CONNECT_SECONDS * 1000);
  });
  try {
    await Promise.race([refusal, client.connect()]);
    // This also shows at once a missing password, or a user who is shut out of Galley's keys.
    await Promise.race([refusal, client.exists(`${PREFIX}:batches`).catch(unlessElsewhere)]);
    return client;
  } catch (error) {
    client.disconnect();
    const cause = messageOf(error);
    if (cause.includes("NOPERM"))
      throw new ServiceError(`Redis at ${host} denies this user the keys ${PREFIX}:*`, false);
    const refused = /WRONGPASS|NOAUTH|invalid password/i.test(cause);
    const what = refused ? `Redis at ${host} refused the password` : `cannot reach Redis at ${host} (${cause})`;
    throw new ServiceError(`${what}: check REDIS_URL`, !refused);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Connects within seconds or says why not. A Cluster is recognised from any one of its nodes.
 * @param waitForever Whether commands wait out an outage, as a worker's must, or fail after some seconds.
 */
export async function connectRedis(given: string | undefined, waitForever: boolean): Promise<Connection> {
  const url = given || DEFAULT_URL;
  const host = hostOf(url);
  const reconnect = (tries: number): number => Math.min(2000, 100 * tries) * (1 + Math.random());
  const options = {
    lazyConnect: true,
    // The check needs INFO. A server that is still loading fails commands, which are tried again like any others.
    enableReadyCheck: false,
    maxRetriesPerRequest: null,
    commandTimeout: waitForever ? undefined : COMMAND_SECONDS * 1000,
    // After a failover, the old primary answers as a replica.
    reconnectOnError: (error) => error.message.includes("READONLY") && 2,
  } satisfies RedisOptions;
  // Node sends no server name unless it is given one, and hosted services route by it.
  const { protocol, hostname } = new URL(url);
  const named = protocol === "rediss:" && !isIP(hostname.replace(/^\[|]$/g, "")) && { tls: { servername: hostname } };
  const node = await open(new Redis(url, { ...options, ...named, retryStrategy: reconnect }), host);
  const [slots, info] = await Promise.allSettled([node.cluster("SLOTS"), node.info("server")]);
  const noted = (connection: Connection): Connection => {
    if (info.status === "rejected") withoutInfo.add(connection);
    return connection;
  };
  if (slots.status === "rejected") return noted(node);
  node.disconnect();
  const { username, password, tls, port } = node.options;
  const cluster = new Cluster([{ host: node.options.host, port }], {
    lazyConnect: true,
    clusterRetryStrategy: reconnect,
    // A certificate names the host, not its address.
    dnsLookup: (name, found) => found(null, name),
    redisOptions: { ...options, lazyConnect: false, username, password, tls },
  });
  return noted(await open(cluster, host));
}

/** Blames Redis for whatever a command throws. */
export async function fromRedis<T>(command: Promise<T>): Promise<T> {
  try {
    return await command;
  } catch (error) {
    const cause = messageOf(error);
    throw new ServiceError(`Redis failed: ${cause}`, !/NOPERM|WRONGPASS|NOAUTH|WRONGTYPE/.test(cause));
  }
}
