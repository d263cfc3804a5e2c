/** Batches in Redis. It loads ioredis and BullMQ. */
export * from "./control.ts";
export * from "./fleet.ts";
export * from "./ledger.ts";
export * from "./queue.ts";
export * from "./reconcile.ts";
export * from "./redis.ts";
export * from "./register.ts";
export * from "./roster.ts";
export * from "./submit.ts";
export * from "./wait.ts";
export * from "./watch.ts";
