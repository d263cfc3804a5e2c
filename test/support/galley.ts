/** Runs the built command as a user would. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../apps/cli/bin/galley.js", import.meta.url));
export type Env = Record<string, string>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  /** What it has printed so far. */
  output: Omit<Finished, "code">;
  finished: Promise<Finished>;
}

/** The developer's own Redis and AWS settings never reach a test. */
export function environment(env: Env): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(AWS_|REDIS_)/.test(name));
  const sealed = {
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: "/dev/null",
    AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  };
  return { ...Object.fromEntries(inherited), ...sealed, ...env };
}

export function start(args: string[], env: Env = {}): Running {
  const child = spawn(process.execPath, [BIN, ...args], { env: environment(env), stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return { child, output, finished: once(child, "close").then(([code]) => ({ code, ...output })) };
}

export function galley(args: string[], env: Env = {}): Promise<Finished> {
  return start(args, env).finished;
}

/** Polls until the probe gives something. */
export async function until<T>(what: string, probe: () => T | Promise<T>, seconds = 90): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(50)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`gave up after ${seconds} s waiting for ${what}`);
}

export interface ProcessRow {
  pid: number;
  parent: number;
  kilobytes: number;
  command: string;
}

/** Living processes. One that has died and waits to be collected is left out. */
export function processes(): ProcessRow[] {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,stat=,args="], { encoding: "utf8" });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, rss, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    kilobytes: Number(rss),
    command,
  }));
}

export function enginesOf({ child }: Running): ProcessRow[] {
  return processes().filter(({ parent, command }) => parent === child.pid && command.endsWith("engine.cjs"));
}
