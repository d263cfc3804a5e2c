/** What the commands of every app share: options, the terminal and the job context. */
export * from "./installation.ts";
export * from "./job-context.ts";
export * from "./model-source.ts";
export * from "./options.ts";
export * from "./platform.ts";
export * from "./reading.ts";
export * from "./terminal.ts";
