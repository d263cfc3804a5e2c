import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onDeath } from "../reaper.ts";

let folder: string | undefined;
let count = 0;

/** A fresh path for a download. Sources wait on disk, so a process's memory does not grow with their size. */
export function spoolPath(): string {
  if (!folder) {
    const made = mkdtempSync(join(tmpdir(), "galley-"));
    process.once("exit", () => rmSync(made, { recursive: true, force: true }));
    onDeath('rm -rf -- "$1"', made);
    folder = made;
  }
  return join(folder, String(count++));
}
