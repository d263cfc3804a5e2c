import {
  counted,
  type EngineFlags,
  EXIT,
  openJobContext,
  type PlanFlags,
  planOf,
  selectionOf,
  startProgress,
  summary,
  warn,
  withEngineOptions,
  withPlanOptions,
} from "@galley/command";
import { checkNotifyUrl, postSummary, readLocally } from "@galley/jobs";
import { patiently } from "@galley/storage";
import type { Command } from "commander";
import { Notices } from "./notices.ts";
import { forOutput, print, STANDARD, savedInput } from "./standard-streams.ts";

async function ocr(
  typed: string[],
  given: PlanFlags & EngineFlags & { json?: boolean; notify?: string },
): Promise<void> {
  const prints = given.out === STANDARD;
  const flags = prints ? await forOutput(typed, given) : given;
  const inputs = typed.includes(STANDARD) ? [await savedInput(typed)] : typed;
  const [selection, plan] = [selectionOf(inputs, flags), planOf(flags)];
  const notify = flags.notify === undefined ? undefined : checkNotifyUrl(flags.notify);
  const context = await openJobContext(flags);
  const progress = await startProgress();
  const notices = new Notices(progress.say);
  const failures: object[] = [];
  const tally = await readLocally(
    { ...context, onNotice: notices.add },
    {
      plan,
      selection,
      tries: flags.tries,
      progress: ({ done, failed, total }, pages) => progress.update(done + failed, total, counted(pages, "page")),
      say: progress.say,
      failed(uri, error) {
        failures.push({ uri, ...error });
        progress.say(`failed: ${uri}: ${error.message}`);
      },
    },
  ).finally(() => {
    progress.stop();
    return context.pool.close();
  });
  const seconds = Number(process.uptime().toFixed(1));
  const report = { ...tally, pending: 0, seconds, failures, notes: notices.shown };
  if (prints) await print(flags);
  else if (flags.json) console.log(JSON.stringify(report));
  else console.log(`${summary(tally)}; ${seconds} s\nResults are in ${plan.out}${notices.rest}`);
  if (notify) await patiently(() => postSummary(notify, { ...report, out: plan.out }), warn, flags.tries);
  if (failures.length > 0) process.exitCode = EXIT.someFailed;
}

export function registerOcr(program: Command): void {
  const command = program
    .command("ocr")
    .description("read scans on this machine")
    .argument("[input...]", "files, folders, s3:// prefixes, URLs, METS, IIIF or packages, or - for standard input");
  withEngineOptions(withPlanOptions(command))
    .option("--json", "print the summary as JSON")
    .option("--notify <url>", "POST that summary here at the end")
    .action(ocr);
}
