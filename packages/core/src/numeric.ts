/** Entry point: statistics and seeded randomness. */
export * from "./numeric/choose.ts";
export * from "./numeric/random.ts";
export * from "./numeric/statistics.ts";
