/** Readers of transcriptions and layout files. */
export * from "./layout.ts";
export * from "./pairs.ts";
export * from "./text.ts";
export * from "./words.ts";
