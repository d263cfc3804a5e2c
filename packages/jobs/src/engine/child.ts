import { type ChildProcess, fork } from "node:child_process";
import { messageOf, onDeath } from "@galley/storage";
import type { Reply, Request } from "./protocol.ts";
import { MALLOC, v8Flags } from "./tuning.ts";

const MEMORY_POLL_MS = 500;
const MEGABYTE = 2 ** 20;

/** Why a request got no reply. The process is gone in each case. */
export type Ending = { exceeded: "time" | "memory" } | { died: string; killed: boolean };

function environment(): NodeJS.ProcessEnv {
  // An engine parses untrusted files and opens no connection, so it gets neither credentials nor certificates.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(AWS_|REDIS_|GALLEY_CONSOLE_TOKEN|NODE_EXTRA_CA_CERTS)/.test(name),
  );
  return { ...MALLOC, ...Object.fromEntries(inherited), ORT_DISABLE_TELEMETRY: "1", UV_THREADPOOL_SIZE: "1" };
}

/** One engine process, held to a memory limit and to a time limit for each request. */
export class Child {
  private readonly process: ChildProcess;
  private readonly closed: Promise<void>;
  private ending?: Ending;
  private answer?: (reply: Reply | Ending) => void;
  private residentBytes = 0;
  private lastWords = "";

  constructor(
    entry: string,
    private readonly megabytes: number,
  ) {
    this.process = fork(entry, {
      env: environment(),
      execArgv: v8Flags(megabytes),
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const { pid } = this.process;
    if (pid) this.process.once("exit", onDeath('kill -9 "$1"', String(pid)));
    this.process.stderr?.on("data", (text) => {
      this.lastWords = (this.lastWords + text).slice(-8000);
    });
    this.process.on("message", (reply: Reply) => {
      this.residentBytes = reply.residentBytes;
      this.answer?.(reply);
    });
    this.process.on("error", (error) => {
      if (!pid) this.ending = { died: messageOf(error), killed: false };
    });
    this.closed = new Promise((resolve) => {
      this.process.once("close", (code, signal) => {
        this.ending ??= this.postMortem(code, signal);
        this.answer?.(this.ending);
        resolve();
      });
    });
  }

  /** False once it has died, or holds so much from earlier pages that the next would not get its fair limit. */
  get fit(): boolean {
    return !this.ending && this.residentBytes < (this.megabytes * MEGABYTE) / 2;
  }

  async ask(request: Request, seconds: number): Promise<Reply | Ending> {
    if (this.ending) return this.ending;
    const clock = setTimeout(() => this.stop({ exceeded: "time" }), Math.min(seconds * 1000, 2 ** 31 - 1));
    const gauge = setInterval(() => this.checkMemory(), MEMORY_POLL_MS);
    try {
      return await new Promise((resolve) => {
        this.answer = resolve;
        this.process.send?.(request);
      });
    } finally {
      this.answer = undefined;
      clearTimeout(clock);
      clearInterval(gauge);
    }
  }

  /** An engine holds nothing worth saving, and an orderly exit would only spend CPU time. */
  stop(ending: Ending = { died: "it was stopped", killed: true }): Promise<void> {
    this.ending ??= ending;
    this.process.kill("SIGKILL");
    return this.closed;
  }

  /** V8's own limit leaves out pixels and native libraries, so the whole process is measured from outside. */
  private async checkMemory(): Promise<void> {
    const { default: pidusage } = await import("pidusage");
    const usage = await pidusage(this.process.pid ?? 0).catch(() => undefined);
    if (usage && usage.memory > this.megabytes * MEGABYTE) await this.stop({ exceeded: "memory" });
  }

  private postMortem(code: number | null, signal: string | null): Ending {
    if (this.lastWords.includes("heap out of memory")) return { exceeded: "memory" };
    const cause = /^\w*Error\b.*$/m.exec(this.lastWords)?.[0];
    return { died: cause ?? signal ?? `exit code ${code}`, killed: signal === "SIGKILL" };
  }
}
