/** Corrections, which are stored beside results and applied on the way out. */
export * from "./apply.ts";
export * from "./edit.ts";
export * from "./record.ts";
export * from "./stored.ts";
export * from "./training-lines.ts";
