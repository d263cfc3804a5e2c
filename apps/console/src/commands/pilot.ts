import { positive, wholeNumber, withEngineOptions, withSourceOptions } from "@galley/command";
import type { Command } from "commander";

const coreList = (text: string): number[] => text.split(",").map((count) => wholeNumber(1, 1e6)(count.trim()));

export function registerPilot(program: Command): void {
  const command = program
    .command("pilot")
    .description("read a random sample, and forecast a whole run's time, cost, size and quality")
    .argument("[input...]", "files, folders or s3:// prefixes")
    .option("--sample <n>", "how many sources to draw", wholeNumber(2, 1e6), 200)
    .option("--seed <n>", "another number draws another sample", wholeNumber(0, 2 ** 31), 1)
    .option("--cores <list>", "the sizes of fleet to give times for (default: this machine's, 16 and 128)", coreList)
    .option("--price <number>", "what a core costs for an hour, in any currency", positive)
    .option("--json", "print the forecast as JSON");
  withEngineOptions(withSourceOptions(command)).action(async (inputs, flags) =>
    (await import("./pilot-run.ts")).pilot(inputs, flags),
  );
}
