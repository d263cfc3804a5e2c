/** The stored form of a source's corrections. */
import { lineSchema, rotationSchema } from "@galley/formats/result";
import { messageOf, SourceFailure } from "@galley/storage";
import { z } from "zod";

const CORRECTIONS_VERSION = 1;

const correction = z.object({
  id: z.uuid(),
  page: z.int().positive(),
  /** What the line says. Empty when it is no text at all. */
  text: z.string(),
  saved: z.iso.datetime(),
  /** Of the scan that was in view. */
  sha256: z.string(),
  rotation: rotationSchema,
  /** The line as the engine gave it, which says where it lies. */
  read: lineSchema,
});
const record = z.object({ version: z.literal(CORRECTIONS_VERSION), corrections: z.array(correction) });

export type Correction = z.infer<typeof correction>;

/** @throws SourceFailure, so that a file of people's work is never taken for empty and written over. */
export function parseCorrections(json: string, uri: string): Correction[] {
  let version: unknown;
  try {
    const value = JSON.parse(json);
    version = value?.version;
    return record.parse(value).corrections;
  } catch (error) {
    if (typeof version === "number" && version > CORRECTIONS_VERSION) {
      const versions = `format version ${version}, and this Galley reads version ${CORRECTIONS_VERSION}`;
      throw new SourceFailure("newer-version", `${uri} has ${versions}: upgrade Galley`);
    }
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".") || "top level"}: ${issue.message}` : messageOf(error);
    throw new SourceFailure("bad-corrections", `${uri} is damaged (${cause}): mend it or move it away`);
  }
}

export function formatCorrections(corrections: Correction[]): string {
  const lines = corrections.map((one) => JSON.stringify(one)).join(",\n");
  return `{"version":${CORRECTIONS_VERSION},"corrections":[\n${lines}\n]}\n`;
}
