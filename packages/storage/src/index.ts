/** Stores, sources and listings. The S3 client and the manifest readers are loaded on first use. */
export * from "./backoff.ts";
export * from "./delivery.ts";
export * from "./errors.ts";
export * from "./ownership.ts";
export * from "./reaper.ts";
export * from "./sources/collisions.ts";
export * from "./sources/entry.ts";
export * from "./sources/list.ts";
export * from "./store/file-names.ts";
export * from "./store/folder.ts";
export * from "./store/health.ts";
export * from "./store/location.ts";
export * from "./store/open.ts";
export * from "./store/spool.ts";
export * from "./store/store.ts";
export * from "./web/gate.ts";
