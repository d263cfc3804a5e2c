/** The commands that plan a run and review its results. */
export * from "./commands/compare.ts";
export * from "./commands/console.ts";
export * from "./commands/pilot.ts";
export * from "./commands/report.ts";
export * from "./commands/search.ts";
