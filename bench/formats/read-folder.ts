import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sourceName } from "@galley/formats";
import { parseResult, type Result } from "@galley/formats/result";

const GALLEY = fileURLToPath(new URL("../../apps/cli/bin/galley.js", import.meta.url));

/** Runs the built `galley ocr` into a folder that is kept, so that a second check reads only what has changed. */
export function readFolder(folder: string, out: string, ...flags: string[]): Map<string, Result> {
  const { status } = spawnSync(process.execPath, [GALLEY, "ocr", folder, "--out", out, ...flags], { stdio: "inherit" });
  if (status !== 0) throw new Error(`galley ocr ${folder} ended with ${status}`);
  const results = new Map<string, Result>();
  for (const file of readdirSync(out, { recursive: true, encoding: "utf8" }).sort()) {
    const name = sourceName(file);
    if (name && !file.includes("_galley")) results.set(name, parseResult(readFileSync(join(out, file), "utf8")));
  }
  return results;
}
