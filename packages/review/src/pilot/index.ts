/** Forecasts from a sample of a collection. */
export * from "./estimate.ts";
export * from "./forecast.ts";
export * from "./pilot.ts";
