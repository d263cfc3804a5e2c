import {
  type EngineFlags,
  openJobContext,
  positive,
  wholeNumber,
  withEngineOptions,
  withModelOption,
} from "@galley/command";
import { tuneForClients } from "@galley/jobs/engine";
import type { Command } from "commander";

interface WorkerFlags extends EngineFlags {
  host: string;
  port?: number;
  drainSeconds: number;
  leaseSeconds: number;
}

async function worker(flags: WorkerFlags): Promise<void> {
  tuneForClients();
  const stop = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT"]) {
    // A second signal means now. The queue hands the jobs on when their lease ends.
    process.on(signal, () => (stop.signal.aborted ? process.exit(0) : stop.abort()));
  }
  const { runWorker } = await import("./worker.ts");
  await runWorker(await openJobContext(flags), { ...flags, stopping: stop.signal });
  process.exit(0);
}

export function registerWorker(program: Command): void {
  const command = program.command("worker").description("read the sources of submitted batches until stopped");
  withEngineOptions(withModelOption(command))
    .option("--port <n>", "serve /healthz, /readyz and /metrics on this port", wholeNumber(0, 65535))
    .option("--host <address>", "the address to serve them on", "127.0.0.1")
    .option("--drain-seconds <n>", "how long work in hand may go on after SIGTERM", positive, 25)
    .option(
      "--lease-seconds <n>",
      "how long a dead worker's jobs wait before others take them",
      wholeNumber(1, 3600),
      30,
    )
    .action(worker);
}
