import { wholeNumber, withLimitOptions } from "@galley/command";
import type { Command } from "commander";

const RESULTS = ["<results>", "the folder or s3:// prefix that was given as --out"] as const;
const SOURCES = ["--sources <location>", "where the scans are now, if they have moved"] as const;

/** Also the command that hands on what is corrected there. */
export function registerConsole(program: Command): void {
  const run = (): Promise<typeof import("./console-run.ts")> => import("./console-run.ts");
  const page = program
    .command("console")
    .description("serve a web page on which to follow batches and to review and correct pages")
    .argument(...RESULTS)
    .option("--port <n>", "0 takes any free port", wholeNumber(0, 65_535), 7878)
    .option("--host <address>", "any but a loopback address needs GALLEY_CONSOLE_TOKEN", "127.0.0.1")
    .option(...SOURCES);
  withLimitOptions(page).action(async (results, flags) => (await run()).openConsole(results, flags));

  const corrections = program
    .command("corrections")
    .description("write the lines corrected in the console as images with text files, for galley train")
    .argument(...RESULTS)
    .requiredOption("-o, --out <location>", "the folder or s3:// prefix for the lines")
    .option(...SOURCES);
  withLimitOptions(corrections).action(async (results, flags) => (await run()).writeCorrections(results, flags));
}
