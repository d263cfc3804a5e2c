/** The commands that run on one machine. */
export * from "./commands/eval.ts";
export * from "./commands/export.ts";
export * from "./commands/ocr.ts";
export * from "./commands/train.ts";
