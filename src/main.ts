import { readFileSync } from "node:fs";
import { registerEval, registerExport, registerOcr, registerTrain } from "@galley/cli";
import { checkPlatform, EXIT, version, warn } from "@galley/command";
import { registerCompare, registerConsole, registerPilot, registerReport, registerSearch } from "@galley/console";
import { registerControls, registerStatus, registerSubmit } from "@galley/producer";
import { isSourceFault, messageOf, nameFromBytes, ServiceError, UsageError } from "@galley/storage";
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
registerCompare(program);
registerSearch(program);
registerConsole(program);
registerTrain(program);
registerEval(program);
addExamples(program);

const READERS = ["ocr", "worker", "pilot", "train", "eval"];
program.hook("preAction", (_, command) => {
  if (READERS.includes(command.name()) && !command.opts().results) checkPlatform();
});

// A reader such as `head` may close the pipe early. The command goes on, and ends with its own exit code.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exit(EXIT.couldNotRun);
});

/** Node replaces the bytes of an argument that is not UTF-8, such as a Latin-1 file name. Linux still has them. */
function exactArguments(): string[] {
  const given = process.argv.slice(2);
  if (process.platform !== "linux" || !given.some((text) => text.includes("\ufffd"))) return given;
  const all = readFileSync("/proc/self/cmdline", "latin1").split("\0");
  return all.slice(-given.length - 1, -1).map((text) => nameFromBytes(Buffer.from(text, "latin1")));
}

program.parseAsync(exactArguments(), { from: "user" }).catch((error) => {
  if (error instanceof CommanderError) process.exit(error.exitCode && EXIT.couldNotRun);
  const expected = error instanceof UsageError || error instanceof ServiceError || isSourceFault(error);
  if (expected) warn(`galley: ${messageOf(error)}`);
  else console.error(error);
  process.exit(EXIT.couldNotRun);
});
