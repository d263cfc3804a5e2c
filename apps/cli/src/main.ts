import { isSourceFault, messageOf, ServiceError, UsageError } from "@galley/jobs/errors";
import { Command, CommanderError } from "commander";
import { registerConsole } from "./commands/console.ts";
import { registerControls } from "./commands/control.ts";
import { registerEval } from "./commands/eval.ts";
import { registerExport } from "./commands/export.ts";
import { registerOcr } from "./commands/ocr.ts";
import { registerPilot } from "./commands/pilot.ts";
import { registerReport } from "./commands/report.ts";
import { registerStatus } from "./commands/status.ts";
import { registerSubmit } from "./commands/submit.ts";
import { registerTrain } from "./commands/train.ts";
import { registerWorker } from "./commands/worker.ts";
import { addExamples } from "./examples.ts";
import { version } from "./installation.ts";
import { EXIT, warn } from "./terminal.ts";

const program = new Command("galley").description("OCR for archives").version(version).exitOverride();
registerOcr(program);
registerSubmit(program);
registerWorker(program);
registerStatus(program);
registerControls(program);
registerExport(program);
registerPilot(program);
registerReport(program);
registerConsole(program);
registerTrain(program);
registerEval(program);
addExamples(program);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : EXIT.couldNotRun),
);

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) process.exit(error.exitCode && EXIT.couldNotRun);
  const expected = error instanceof UsageError || error instanceof ServiceError || isSourceFault(error);
  if (expected) warn(`galley: ${messageOf(error)}`);
  else console.error(error);
  process.exit(EXIT.couldNotRun);
});
