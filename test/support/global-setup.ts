import type { TestProject } from "vitest/node";
import { REDIS } from "./redis.ts";
import { startS3 } from "./s3.ts";
import { chooseBackend, install } from "./servers.ts";
import type { Services } from "./site.ts";

declare module "vitest" {
  interface ProvidedContext {
    services: Services;
  }
}

/** The fleet tests share one S3 server. Each has its own bucket and its own Redis. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const backend = await chooseBackend();
  // Here, so that two test files do not install it at once.
  if (backend !== "containers") install(REDIS);
  const s3 = await startS3(backend);
  console.log(`Test servers: ${backend}`);
  project.provide("services", { backend, endpoint: s3.endpoint });
  return s3.stop;
}
