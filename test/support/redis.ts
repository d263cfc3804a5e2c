import { readFileSync } from "node:fs";
import { Redis } from "ioredis";
import { until } from "./galley.ts";
import { type Backend, freePort, type Server, startServer } from "./servers.ts";

export const REDIS = { conda: "redis-server", command: "redis-server", image: "redis:7.4.2-alpine" };

export interface RedisSettings {
  password?: string;
  tls?: { cert: string; key: string };
  cluster?: boolean;
}

export interface RedisServer extends Server {
  url: string;
  client: Redis;
}

export async function startRedis(
  backend: Backend,
  { password, tls, cluster }: RedisSettings = {},
): Promise<RedisServer> {
  const [port, busPort] = [await freePort(), await freePort()];
  const args = (bind: string, dir: string): string[] => {
    const settings = {
      ...{ bind, dir, port, save: "", appendonly: "yes", "maxmemory-policy": "noeviction", "protected-mode": "no" },
      ...(password && { requirepass: password }),
      ...(tls && { port: 0, "tls-port": port, "tls-cert-file": tls.cert, "tls-key-file": tls.key }),
      ...(tls && { "tls-auth-clients": "no", "tls-ca-cert-file": tls.cert, "tls-cluster": "yes" }),
      ...(cluster && { "cluster-enabled": "yes", "cluster-port": busPort, "cluster-announce-ip": "127.0.0.1" }),
    };
    return Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  };
  const server = await startServer(backend, { ...REDIS, args, port, files: tls && [tls.cert, tls.key] });
  const options = { password, tls: tls && { ca: readFileSync(tls.cert) }, retryStrategy: () => 50 };
  const client = new Redis(port, "127.0.0.1", { ...options, maxRetriesPerRequest: null }).on("error", () => {});
  const ready = (): Promise<unknown> => until("Redis", () => client.status === "ready", 30);
  await ready();
  if (cluster) {
    await client.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
    await until("the cluster", async () => (await client.cluster("INFO")).includes("cluster_state:ok"));
  }
  return {
    url: `redis${tls ? "s" : ""}://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    client,
    kill: server.kill,
    restart: async () => void (await server.restart().then(ready)),
    stop() {
      client.disconnect();
      return server.stop();
    },
  };
}
