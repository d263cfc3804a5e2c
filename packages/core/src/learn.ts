/** Entry point: training and evaluation. */
export * from "./learn/adapt/locate.ts";
export * from "./learn/adapt/train.ts";
export * from "./learn/evaluate/boxes.ts";
export * from "./learn/evaluate/compare.ts";
export * from "./learn/evaluate/errors.ts";
export type { Table } from "./learn/evaluate/experiments/material.ts";
export * from "./learn/evaluate/experiments/run.ts";
export * from "./learn/evaluate/lines.ts";
export * from "./learn/evaluate/writing.ts";
