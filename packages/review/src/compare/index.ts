/** Results beside earlier OCR. */
export * from "./compare.ts";
export * from "./summary.ts";
