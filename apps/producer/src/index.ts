/** The commands that start, follow and control batches. */
export * from "./commands/control.ts";
export * from "./commands/status.ts";
export * from "./commands/submit.ts";
