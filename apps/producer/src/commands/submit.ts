import {
  type FollowFlags,
  type PlanFlags,
  planOf,
  positive,
  publishModel,
  SETTLE_SECONDS,
  selectionOf,
  withFollowOptions,
  withPlanOptions,
} from "@galley/command";
import { checkNotifyUrl, PRIORITIES, type Priority } from "@galley/jobs";
import { openStore } from "@galley/storage";
import { type Command, Option } from "commander";

interface SubmitFlags extends PlanFlags, FollowFlags {
  batch?: string;
  priority: Priority;
  notify?: string;
  watch?: boolean;
  settleSeconds: number;
}

async function submitBatch(inputs: string[], flags: SubmitFlags): Promise<void> {
  const { batch, priority } = flags;
  const notify = flags.notify === undefined ? undefined : [checkNotifyUrl(flags.notify)];
  const request = { batch, selection: selectionOf(inputs, flags), plan: planOf(flags), priority, notify };
  const models = await publishModel(openStore(), flags, request.plan);
  const { startBatch, watchBatch } = await import("../batches.ts");
  await (flags.watch ? watchBatch : startBatch)({ ...request, models }, flags);
}

export function registerSubmit(program: Command): void {
  const command = program
    .command("submit")
    .description("hand a batch to the workers")
    .argument("[input...]", "s3:// prefixes, URLs, METS, IIIF, packages, or folders that every worker mounts");
  withFollowOptions(withPlanOptions(command))
    .option("--batch <name>", "its name (default: made from the input and the output)")
    .addOption(new Option("--priority <level>", "which batch goes first").choices(PRIORITIES).default("normal"))
    .addOption(new Option("--watch", "stay, and add sources as they arrive").conflicts("wait"))
    .option("--settle-seconds <n>", "how long a watched file must stay as it is", positive, SETTLE_SECONDS)
    .option("--notify <url>", "POST the summary here when the batch ends")
    .action(submitBatch);
}
