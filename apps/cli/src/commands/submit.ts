import { digestOf } from "@galley/core/models";
import { PRIORITIES, type Priority } from "@galley/jobs/batch/submission";
import { openStore } from "@galley/jobs/store/open";
import { type Command, Option } from "commander";
import { readModel } from "../model-source.ts";
import {
  type FollowFlags,
  type PlanFlags,
  planOf,
  selectionOf,
  withFollowOptions,
  withPlanOptions,
} from "../options.ts";
import { warn } from "../terminal.ts";

interface SubmitFlags extends PlanFlags, FollowFlags {
  batch?: string;
  priority: Priority;
}

async function submitBatch(inputs: string[], flags: SubmitFlags): Promise<void> {
  const { batch, priority } = flags;
  const request = { batch, selection: selectionOf(inputs, flags), plan: planOf(flags), priority };
  const models = digestOf((await readModel(openStore(), flags, request.plan.settings)).manifest);
  const [{ actOnBatch }, { submit }] = await Promise.all([import("../batches.ts"), import("@galley/producer/submit")]);
  await actOnBatch(flags, (fleet) => submit(fleet, { ...request, models }, warn));
}

export function registerSubmit(program: Command): void {
  const command = program
    .command("submit")
    .description("hand a batch to the workers")
    .argument("[input...]", "s3:// prefixes, or folders that every worker mounts");
  withFollowOptions(withPlanOptions(command))
    .option("--batch <name>", "its name (default: made from the input and the output)")
    .addOption(new Option("--priority <level>", "which batch goes first").choices(PRIORITIES).default("normal"))
    .action(submitBatch);
}
