/** How V8 and the allocator are set up. A short run spends much of its time on compiling. */
import { setFlagsFromString } from "node:v8";

const MEGABYTE = 2 ** 20;

/** Later versions of Node.js have a middle tier of compiler instead, and lack some of the flags. */
const HAS_TWO_TIERS = process.versions.node.startsWith("20.");
/** Bytes of bytecode between V8's looks at whether a function is worth optimising. */
const BUDGET = { firstPage: 100_000, later: 3_000_000 };

export function v8Flags(megabytes: number): string[] {
  const flags = [
    `--max-old-space-size=${megabytes}`,
    // Helper threads cost more CPU time than they save, and so does growing the heap step by step.
    "--single-threaded",
    "--min-semi-space-size=16",
    // Garbage gathers up to this size before the first full collection, so it adds to a long run's memory.
    `--initial-old-space-size=${Math.min(megabytes, 48)}`,
    // A class has no instances between pages. A collection would forget its shape, and all code compiled for that.
    "--retain-maps-for-n-gc=1000000",
  ];
  const compiler = [
    "--sparkplug",
    `--interrupt-budget=${BUDGET.firstPage}`,
    // These optimisations take longer than they save.
    "--max-inlined-bytecode-size-cumulative=200",
    "--no-turbo-inline-array-builtins",
  ];
  return HAS_TWO_TIERS ? [...flags, ...compiler] : flags;
}

/** Call it in the engine once a page is read. What was not hot on that page seldom repays compiling soon. */
export function settleCompiler(): void {
  if (HAS_TWO_TIERS) setFlagsFromString(`--interrupt-budget=${BUDGET.later}`);
}

/** For a worker's own process, whose time is spread over the thousands of small functions of the S3 and Redis clients. */
export function tuneForClients(): void {
  if (HAS_TWO_TIERS) setFlagsFromString("--sparkplug");
  settleCompiler();
}

/** By default glibc hands each page's buffers back to the kernel, and faults them in again for the next. */
export const MALLOC = {
  MALLOC_ARENA_MAX: "1",
  MALLOC_MMAP_THRESHOLD_: String(32 * MEGABYTE),
  MALLOC_TRIM_THRESHOLD_: String(128 * MEGABYTE),
};
