import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { messageOf, UsageError } from "@galley/storage";

export interface Probes {
  /** Why the worker cannot take jobs, if it cannot. */
  unready(): Promise<string | undefined>;
  metrics(): Promise<string>;
}

async function answer(path: string, probes: Probes): Promise<[status: number, body: string]> {
  // Alive is not ready: restarting a worker would not end an outage of Redis.
  if (path === "/healthz") return [200, "ok\n"];
  if (path === "/metrics") return [200, await probes.metrics()];
  if (path !== "/readyz") return [404, "try /healthz, /readyz or /metrics\n"];
  const reason = await probes.unready();
  return reason ? [503, `${reason}\n`] : [200, "ready\n"];
}

export async function serveProbes(host: string, port: number, probes: Probes): Promise<Server> {
  const server = createServer(async (request, response) => {
    const [path] = (request.url ?? "").split("?");
    const [status, body] = await answer(path, probes).catch((error) => [500, `${messageOf(error)}\n`] as const);
    response.writeHead(status, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }).end(body);
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UsageError(`cannot listen on ${host}:${port}: ${messageOf(error)}`);
  }
  return server;
}
