import { pipeline } from "node:stream/promises";
import { checkBatchName } from "@galley/jobs/batch/submission";
import { UsageError } from "@galley/jobs/errors";
import { parseLocation } from "@galley/jobs/store/location";
import { openStore } from "@galley/jobs/store/open";
import type { Register } from "@galley/producer/status";
import { type Command, Option } from "commander";

const LISTS = ["all", "done", "failed", "pending", "skipped"] as const;

interface StatusFlags {
  out?: string;
  json?: boolean;
  list?: (typeof LISTS)[number];
}

async function show(register: Register, batch: string | undefined, { json, list }: StatusFlags): Promise<void> {
  const { batchTable, describe, overall } = await import("../status-view.ts");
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

async function status(batch: string | undefined, flags: StatusFlags): Promise<void> {
  if (flags.list && !batch) throw new UsageError("--list needs a batch's name");
  const { liveRegister, storedRegister } = await import("@galley/producer/status");
  if (flags.out) return show(await storedRegister(openStore(), parseLocation(flags.out)), batch, flags);
  const [{ connectRedis }, { Ledger }] = await Promise.all([
    import("@galley/jobs/batch/redis"),
    import("@galley/jobs/batch/ledger"),
  ]);
  const redis = await connectRedis(process.env.REDIS_URL, false);
  await show(liveRegister(openStore(), new Ledger(redis)), batch, flags).finally(() => redis.disconnect());
}

export function registerStatus(program: Command): void {
  program
    .command("status")
    .description("show how one batch or all stand")
    .argument("[batch]", "a batch's name")
    .option("-o, --out <location>", "read the records under this output location, without Redis")
    .option("--json", "print JSON")
    .addOption(new Option("--list [which]", "print a line of JSON for each source").choices(LISTS).preset("all"))
    .action(status);
}
