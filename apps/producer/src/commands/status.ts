import { type Command, Option } from "commander";

const LISTS = ["all", "done", "failed", "pending", "skipped"] as const;

export interface StatusFlags {
  out?: string;
  json?: boolean;
  list?: (typeof LISTS)[number];
}

export function registerStatus(program: Command): void {
  program
    .command("status")
    .description("show how one batch or all stand")
    .argument("[batch]", "a batch's name")
    .option("-o, --out <location>", "read the records under this output location, without Redis")
    .option("--json", "print JSON")
    .addOption(new Option("--list [which]", "print a line of JSON for each source").choices(LISTS).preset("all"))
    .action(async (batch, flags) => (await import("./status-run.ts")).status(batch, flags));
}
