/** From a source to its stored results, and the records that a batch leaves in storage. */
export * from "./batch/records.ts";
export * from "./batch/status.ts";
export * from "./batch/submission.ts";
export * from "./engine/cores.ts";
export * from "./engine/engine.ts";
export * from "./engine/pool.ts";
export * from "./engine/protocol.ts";
export * from "./local-run.ts";
export * from "./notify.ts";
export * from "./plan.ts";
export * from "./results/downloads.ts";
export * from "./results/in-memory.ts";
export * from "./results/process-source.ts";
export * from "./results/read-pages.ts";
export * from "./results/run-failures.ts";
export * from "./results/stored.ts";
export * from "./results/write-formats.ts";
