import { type FollowFlags, withFollowOptions } from "@galley/command";
import { checkBatchName } from "@galley/jobs";
import { parseLocation } from "@galley/storage";
import type { Command } from "commander";

const COMMANDS = [
  { name: "retry", state: undefined, help: "try a batch's failed sources again, and take up a cancelled batch" },
  { name: "pause", state: "paused", help: "stop handing out a batch's sources" },
  { name: "resume", state: "running", help: "go on with a paused batch, or one that Redis has lost" },
  { name: "cancel", state: "cancelled", help: "end a batch, keeping what is done" },
] as const;

export function registerControls(program: Command): void {
  for (const { name, state, help } of COMMANDS) {
    const command = program
      .command(name)
      .description(help)
      .argument("<batch>", "the batch's name")
      .option("-o, --out <location>", "the batch's output location, needed only if Redis has lost the batch");
    withFollowOptions(command, name === "retry" || name === "resume");
    command.action(async (batch: string, flags: FollowFlags & { out?: string }) => {
      const named = { batch: checkBatchName(batch), out: flags.out && parseLocation(flags.out) };
      await (await import("../batches.ts")).controlBatch(named, state, flags);
    });
  }
}
