import { checkBatchName } from "@galley/jobs/batch/submission";
import { parseLocation } from "@galley/jobs/store/location";
import type { Command } from "commander";
import { type FollowFlags, withFollowOptions } from "../options.ts";
import { warn } from "../terminal.ts";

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
      const [{ actOnBatch }, { control, retry }] = await Promise.all([
        import("../batches.ts"),
        import("@galley/producer/control"),
      ]);
      await actOnBatch(flags, (fleet) => (state ? control(fleet, named, state) : retry(fleet, named, warn)));
    });
  }
}
