import { failureOf, isSourceFault, messageOf } from "@galley/storage";
import type { Reply, Request, Tasks } from "./protocol.ts";

/** Makes this process an engine that answers its parent. */
export function serve(tasks: Tasks): void {
  // Ctrl-C and service managers signal the whole group, and the parent may want this page finished first.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  process.on("message", async ({ task, input }: Request) => {
    const answer = await tasks[task](input as never).then(
      (value) => ({ value }),
      (error) => (isSourceFault(error) ? { failure: failureOf(error) } : { fault: messageOf(error) }),
    );
    process.send?.({ ...answer, residentBytes: process.memoryUsage.rss() } satisfies Reply);
  });
}
