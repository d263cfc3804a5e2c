import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { JobContext } from "@galley/jobs";
import { Catalogue, Scans } from "@galley/review";
import { messageOf, UsageError } from "@galley/storage";
import { getRequestListener } from "@hono/node-server";
import { Batches } from "./batches.ts";
import { Collection } from "./collection.ts";
import { checkExposure, TOKEN_VARIABLE } from "./guard.ts";
import { PageService } from "./page-service.ts";
import { Renewal } from "./renewal.ts";
import { routes } from "./routes.ts";

export interface ConsoleOptions {
  results: string;
  /** Where the scans are now, if they have moved. */
  sources?: string;
  host: string;
  port: number;
  env: NodeJS.ProcessEnv;
}

export interface RunningConsole {
  address: string;
  /** Takes no more requests, and finishes writing outputs. Gives what could not be written. */
  stop(): Promise<string[]>;
}

export async function serveConsole(context: JobContext, options: ConsoleOptions): Promise<RunningConsole> {
  const { results, sources, host, port, env } = options;
  const token = env[TOKEN_VARIABLE];
  checkExposure(host, token);
  const { store } = context;
  const catalogue = new Catalogue(store, results);
  const renewal = new Renewal(context, results, sources);
  const pages = new PageService(store, catalogue, new Scans(context, sources), renewal);
  const app = routes(new Collection(catalogue, renewal), pages, new Batches(store, catalogue, env.REDIS_URL), token);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new UsageError(`cannot listen on ${host}:${port} (${messageOf(error)}): choose another --port or --host`);
  });
  const address = `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
  const stop = async (): Promise<string[]> => {
    server.close().closeAllConnections();
    await renewal.finish();
    return [...renewal.problems.values()];
  };
  return { address, stop };
}
