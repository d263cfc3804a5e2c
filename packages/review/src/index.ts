/** The catalogue of stored results with its search, and pictures of their scans. */
export * from "./catalogue/catalogue.ts";
export * from "./catalogue/row.ts";
export type { StaleScan } from "./catalogue/scan-check.ts";
export * from "./catalogue/select.ts";
export type { Cause, Summary, Totals } from "./catalogue/summary.ts";
export * from "./scans.ts";
export { searchableText } from "./search/fold.ts";
export * from "./search/hits.ts";
export { parseQuery } from "./search/query.ts";
