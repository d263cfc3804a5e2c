import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { JobContext } from "@galley/jobs";
import { Scans } from "@galley/review";
import { messageOf, UsageError } from "@galley/storage";
import { getRequestListener } from "@hono/node-server";
import { Batches } from "./batches.ts";
import { Collection } from "./collection.ts";
import { Desk } from "./desk.ts";
import { checkExposure, TOKEN_VARIABLE } from "./guard.ts";
import { routes } from "./routes.ts";

export interface ConsoleOptions {
  results: string;
  /** Where the scans are now, if they have moved. */
  sources?: string;
  host: string;
  port: number;
  env: NodeJS.ProcessEnv;
}

/** Starts the server, and gives its address. */
export async function serveConsole(context: JobContext, options: ConsoleOptions): Promise<string> {
  const { results, sources, host, port, env } = options;
  const token = env[TOKEN_VARIABLE];
  checkExposure(host, token);
  const { store } = context;
  const collection = await Collection.open(store, results);
  const desk = new Desk(store, collection.catalogue, new Scans(context, sources));
  const app = routes(collection, desk, new Batches(store, collection.catalogue, env.REDIS_URL), token);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new UsageError(`cannot listen on ${host}:${port} (${messageOf(error)}): choose another --port or --host`);
  });
  return `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
}
