/** Results to files. Each writer is loaded on first use. */
export * from "./chart.ts";
export * from "./outputs.ts";
export * from "./text.ts";
export * from "./volume.ts";
