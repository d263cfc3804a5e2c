/** Files to pixels. It loads sharp. */
export * from "./document.ts";
export * from "./scan.ts";
export * from "./vips.ts";
