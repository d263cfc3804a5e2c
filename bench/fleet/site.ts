import type { Env } from "../../test/support/galley.ts";
import { startS3 } from "../../test/support/s3.ts";
import { chooseBackend } from "../../test/support/servers.ts";
import { Site } from "../../test/support/site.ts";

/** Runs a benchmark against fresh servers on loopback, the same that the tests use. `endpoint` reaches S3 without their proxy. */
export async function onSite(measure: (site: Site, endpoint: string) => Promise<void>): Promise<void> {
  const backend = await chooseBackend();
  const s3 = await startS3(backend);
  try {
    const site = await Site.open({ backend, endpoint: s3.endpoint });
    await measure(site, s3.endpoint).finally(() => site.close());
  } finally {
    await s3.stop();
  }
}

/** The numbers in Redis's INFO. */
export async function redisInfo({ redis }: Site): Promise<Record<string, number>> {
  const fields = [...(await redis.client.info()).matchAll(/^(\w+):([\d.]+)\r$/gm)];
  return Object.fromEntries(fields.map(([, name, value]) => [name, Number(value)]));
}

/** The environment under which a process first runs this code. */
export function preload(code: string): Env {
  return { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(code)}` };
}

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
