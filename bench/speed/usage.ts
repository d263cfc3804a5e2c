import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { BIN, type Env, environment } from "../../test/support/galley.ts";

export interface Usage {
  /** Seconds, user and system, of the command and all its children. */
  cpu: number;
  wall: number;
  /** The peak of the largest single process. */
  megabytes: number;
  stdout: string;
}

const scratch = mkdtempSync(join(tmpdir(), "galley-bench-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function freshFolder(): string {
  return mkdtempSync(join(scratch, "run-"));
}

/** Runs a command under GNU time. */
export async function measure(command: string[], env: Env = {}): Promise<Usage> {
  const report = join(freshFolder(), "time");
  const options = { env: environment(env), maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)("time", ["-o", report, "-f", "%U %S %e %M", ...command], options);
  const [user, system, wall, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpu: user + system, wall, megabytes: kilobytes / 1024, stdout };
}

export function galley(args: string[], env?: Env): Promise<Usage> {
  return measure([process.execPath, BIN, ...args], env);
}

/** On one thread, which is how it costs least. `input` is an image, or a text file that lists images. */
export function tesseract(input: string, language = "eng"): Promise<Usage> {
  return measure(["tesseract", input, "stdout", "-l", language], { OMP_THREAD_LIMIT: "1" });
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(title: string, ...names: string[]): void {
  console.log(`\n## ${title}\n`);
  printRow(...names);
  printRow(...names.map(() => "---"));
}

export function cells({ cpu, wall, megabytes }: Usage): string[] {
  return [cpu.toFixed(2), wall.toFixed(2), megabytes.toFixed(0)];
}
