import { type ModelFlags, withModelOption } from "@galley/command";
import type { Command } from "commander";

export interface CompareFlags extends ModelFlags {
  with: string;
  out?: string;
  json?: boolean;
}

export function registerCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("set results beside earlier OCR, and say for each page which is likelier better")
    .argument("<results>", "the folder or s3:// prefix that was given as --out")
    .requiredOption("--with <location>", "a folder, s3:// prefix or package of ALTO, PAGE, hOCR or text")
    .option("-o, --out <location>", "the folder or s3:// prefix for the CSV (default: among the results)")
    .option("--json", "print the summary as JSON");
  withModelOption(command).action(async (results, flags) => (await import("./compare-run.ts")).compare(results, flags));
}
