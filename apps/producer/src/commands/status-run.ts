import { pipeline } from "node:stream/promises";
import { checkBatchName } from "@galley/jobs";
import { connectRedis, joinFleet, liveRegister, type Register, storedRegister } from "@galley/jobs/queue";
import { openStore, parseLocation, UsageError } from "@galley/storage";
import { batchTable, describe, overall } from "../status-view.ts";
import type { StatusFlags } from "./status.ts";

async function show(register: Register, batch: string | undefined, { json, list }: StatusFlags): Promise<void> {
  if (!batch) {
    const all = await register.all();
    console.log(json ? JSON.stringify(overall(all)) : all.length ? batchTable(all) : "There are no batches.");
    return;
  }
  const status = await register.one(checkBatchName(batch));
  if (!list) return console.log(json ? JSON.stringify(status) : describe(status));
  async function* lines(): AsyncIterable<string> {
    for await (const entry of register.entries(status.batch)) {
      if (list === "all" || list === entry.status) yield `${JSON.stringify(entry)}\n`;
    }
  }
  await pipeline(lines(), process.stdout, { end: false });
}

export async function status(batch: string | undefined, flags: StatusFlags): Promise<void> {
  if (flags.list && !batch) throw new UsageError("--list needs a batch's name");
  if (flags.out) return show(await storedRegister(openStore(), parseLocation(flags.out)), batch, flags);
  const redis = await connectRedis(process.env.REDIS_URL, false);
  await show(liveRegister(joinFleet(openStore(), redis)), batch, flags).finally(() => redis.disconnect());
}
