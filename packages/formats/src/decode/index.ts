/** Files to pixels. It loads sharp. */
export { withExistingText } from "../existing-text/merge.ts";
export * from "./document.ts";
export * from "./scan.ts";
export * from "./vips.ts";
