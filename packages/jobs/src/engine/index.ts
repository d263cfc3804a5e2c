/** What an engine process runs, for commands that read in their own process. */
export * from "./read-in-mode.ts";
export * from "./tuning.ts";
