import { inject, onTestFinished } from "vitest";
import type { RedisSettings } from "./redis.ts";
import { Site } from "./site.ts";

/** A site that is closed when the test ends. */
export async function openSite(settings?: RedisSettings): Promise<Site> {
  const site = await Site.open(inject("services"), settings);
  onTestFinished(() => site.close());
  return site;
}
