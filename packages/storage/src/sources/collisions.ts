import { conventions, outputNames } from "@galley/formats";
import type { Delivery } from "../delivery.ts";
import { UsageError } from "../errors.ts";
import { inFolder, pathBelow } from "../store/location.ts";
import { Claims } from "./claims.ts";
import type { Entry, Source } from "./entry.ts";

/** Whether sources with different names can still collide. */
export function namesCanClash({ formats, output }: Delivery): boolean {
  return conventions(output).shortNames || formats.includes("pdf");
}

/** The results that can clash, JSON first. The other formats collide only where the JSON does. */
export function resultsOf({ name }: Source, { formats, output }: Delivery): string[] {
  const risky = formats.filter((format) => format === "pdf" || (format === "alto" && conventions(output).shortNames));
  return (["json", ...risky] as const).flatMap((format) => outputNames(name, format, output));
}

/** Only digests were kept, so finding the other party takes a second pass. */
async function refusal(entries: AsyncIterable<Entry>, delivery: Delivery, name: string): Promise<UsageError> {
  const target = inFolder(delivery.out, name);
  const writers = new Set<string>();
  let isSource = false;
  for await (const entry of entries) {
    if (entry.status === "skipped") continue;
    isSource ||= entry.uri === target;
    if (resultsOf(entry, delivery).includes(name)) writers.add(entry.uri);
    if (writers.size > (isSource ? 0 : 1)) break;
  }
  const [first, second] = writers;
  if (isSource)
    return new UsageError(`a result of ${first} would overwrite the source ${target}: choose another --out`);
  return new UsageError(
    `${first} and ${second} would both write ${target}: give a folder above both, rename one, or read them apart`,
  );
}

/** Drops a source that is named twice, and throws UsageError when a result would overwrite a source or a result. */
export async function* withoutCollisions(list: () => AsyncIterable<Entry>, delivery: Delivery): AsyncIterable<Entry> {
  const claims = new Claims();
  for await (const entry of list()) {
    if (entry.status === "skipped") {
      yield entry;
      continue;
    }
    const wanted = resultsOf(entry, delivery).map((name) => [name, entry.uri]);
    const itself = pathBelow(delivery.out, entry.uri);
    if (itself) wanted.push([itself, "a source"]);
    const answers = wanted.map(([name, owner]) => claims.claim(name, owner));
    if (answers.includes("taken")) throw await refusal(list(), delivery, wanted[answers.indexOf("taken")][0]);
    if (answers[0] === "new") yield entry;
  }
}
