/** Corrections, which are stored beside results and applied on the way out. */
export * from "./apply.ts";
export { wordsRead } from "./edit-lines.ts";
export * from "./edits.ts";
export { readCorrections } from "./history.ts";
export * from "./locations.ts";
export type { CorrectedLine, Zone } from "./place-lines.ts";
export * from "./save.ts";
export * from "./stored.ts";
export { wordsInCells } from "./table-rows.ts";
export * from "./training-pairs.ts";
