import type { Command } from "commander";

export function registerReport(program: Command): void {
  program
    .command("report")
    .description("sum up results as one HTML page, and as a CSV with a row for each page")
    .argument("<results>", "the folder or s3:// prefix that was given as --out")
    .option("-o, --out <location>", "the folder or s3:// prefix for the two files (default: among the results)")
    .option("--sources <location>", "where the scans are now, if they have moved")
    .action(async (results, flags) => (await import("./report-run.ts")).report(results, flags));
}
