import type { Chunks } from "@galley/formats";
import { lastSegment } from "@galley/storage";
import { type OutputContext, OutputFiles } from "./output-files.ts";
import { withStaging } from "./staging.ts";

/**
 * Stores a file that belongs to no source, such as a report. If another is there that Galley did not write, or that
 * someone has changed, a copy of it is kept. Nothing is stored if making the chunks fails.
 */
export function writeOwnFile(context: OutputContext, uri: string, contentType: string, chunks: Chunks): Promise<void> {
  const name = lastSegment(uri);
  return withStaging(async (staging) => {
    const staged = await staging.add(name, contentType, chunks);
    const outputs = await OutputFiles.open(context, uri.slice(0, -name.length), `${name}.file`);
    const result = { ...staged, format: "txt" as const, options: {} };
    const [fault] = (await outputs.update({ basis: "", scan: "", files: [], result })).faults;
    if (fault) throw fault;
  });
}
