/** The catalogue of stored results, and pictures of their scans. */
export * from "./catalogue/catalogue.ts";
export * from "./catalogue/row.ts";
export * from "./catalogue/select.ts";
export * from "./catalogue/summary.ts";
export * from "./catalogue/unread.ts";
export * from "./scans.ts";
