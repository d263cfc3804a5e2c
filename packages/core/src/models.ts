/** Entry point: model folders. */
export * from "./models/folder.ts";
export * from "./models/load.ts";
