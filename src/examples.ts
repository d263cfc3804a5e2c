import type { Command } from "commander";

const EXAMPLES: Record<string, string[]> = {
  galley: ["ocr scans --out results", "console results", "help ocr"],
  ocr: [
    "ocr scans --out results",
    "ocr book.pdf --out results --format txt,alto,pdf",
    "ocr s3://archive/scans --out s3://archive/results",
  ],
  submit: [
    "submit s3://archive/scans --out s3://archive/results --batch harbour --wait",
    "submit s3://archive/scans --manifest box-7.csv --out s3://archive/results",
    "submit s3://archive/incoming --out s3://archive/results --watch --notify https://example.org/hook",
  ],
  worker: ["worker", "worker --workers 4 --port 9090"],
  status: ["status", "status harbour --json", "status harbour --list failed"],
  retry: ["retry harbour --wait"],
  pause: ["pause harbour"],
  resume: ["resume harbour"],
  cancel: ["cancel harbour"],
  export: [
    "export results --format alto,hocr",
    "export results --volume --out delivery",
    "export s3://archive/results --profile ndnp --out delivery",
  ],
  pilot: ["pilot s3://archive/scans --sample 200"],
  report: ["report results --out report"],
  compare: ["compare results --with old-alto"],
  search: ["search results Whitfield", `search results '"parish clerk"' --near`],
  console: ["console results"],
  corrections: ["corrections results --out lines"],
  train: ["train transcribed --out my-model"],
  eval: ["eval transcribed", "eval transcribed --results results"],
};

export function addExamples(program: Command): void {
  for (const command of [program, ...program.commands]) {
    const lines = (EXAMPLES[command.name()] ?? []).map((example) => `  galley ${example}`);
    if (lines.length > 0) command.addHelpText("after", `\nExamples:\n${lines.join("\n")}`);
  }
}
