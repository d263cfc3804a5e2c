/** Readers of transcriptions and layout files. */
export * from "./earlier-ocr.ts";
export * from "./layout.ts";
export * from "./pairs.ts";
export * from "./text.ts";
export * from "./words.ts";
export * from "./zoning.ts";
