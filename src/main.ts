import { registerEval, registerExport, registerOcr, registerTrain } from "@galley/cli";
import { EXIT, version, warn } from "@galley/command";
import { registerConsole, registerPilot, registerReport } from "@galley/console";
import { registerControls, registerStatus, registerSubmit } from "@galley/producer";
import { isSourceFault, messageOf, ServiceError, UsageError } from "@galley/storage";
import { registerWorker } from "@galley/worker";
import { Command, CommanderError } from "commander";
import { addExamples } from "./examples.ts";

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
