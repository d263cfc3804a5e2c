/** Errors, names, options and geometry. It loads no library. */

export * from "./bytes.ts";
export * from "./decode/extensions.ts";
export * from "./decode/limits.ts";
export * from "./decode/sniff.ts";
export * from "./errors.ts";
export * from "./existing-text/choices.ts";
export * from "./paged.ts";
export * from "./pages.ts";
export * from "./result-file.ts";
export { layoutNames } from "./truth/pairs.ts";
export * from "./version.ts";
export * from "./write/blocks.ts";
export * from "./write/json.ts";
export * from "./write/languages.ts";
export * from "./write/names.ts";
export * from "./write/options.ts";
export * from "./write/writer.ts";
