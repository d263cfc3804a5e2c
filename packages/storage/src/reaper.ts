import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/**
 * Runs a shell command, with `argument` as $1, if this process dies before calling the returned function.
 * After kill -9 we can clean up nothing ourselves, and an engine that is stuck in a page cannot see that we are
 * gone. A shell that waits on our pipe can, for a twentieth of the cost of a watchdog thread.
 */
export function onDeath(command: string, argument: string): () => void {
  // Windows ends a process's children with it.
  if (process.platform === "win32") return () => {};
  const script = `trap '' HUP INT TERM; read -r _ || ${command}`;
  const shell = spawn("/bin/sh", ["-c", script, "galley-reaper", argument], { stdio: ["pipe", "ignore", "ignore"] });
  shell.on("error", () => {}).unref();
  (shell.stdin as Socket).on("error", () => {}).unref();
  return () => void shell.stdin.end("\n");
}
