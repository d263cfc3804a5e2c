import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { exactForm } from "@galley/core/learn";
import type { Box } from "@galley/core/result";
import type { ReadPage, Result } from "@galley/formats/result";
import type { Store } from "@galley/storage";
import { SourceFailure } from "@galley/storage";
import pLimit from "p-limit";
import { correctedLines } from "./apply.ts";
import { type Correction, formatCorrections } from "./record.ts";
import { correctionsLocation, readCorrections } from "./stored.ts";

export interface Edit {
  /** The line as its editor saw it. */
  seen: { box: Box; text: string };
  /** Null takes the correction back. */
  text: string | null;
}

const inTurn = pLimit(1);

/**
 * Corrects one line, and gives all of the source's corrections as they then stand.
 * @throws SourceFailure when the line has changed since its editor saw it.
 */
export function editLine(store: Store, uri: string, result: Result, page: ReadPage, edit: Edit): Promise<Correction[]> {
  return inTurn(async () => {
    const stored = await readCorrections(store, uri);
    const line = correctedLines(result, page, stored).find(({ box, text }) =>
      isDeepStrictEqual({ box, text }, edit.seen),
    );
    if (!line) throw new SourceFailure("conflict", "someone else has changed this line, or the page was read again");
    const { correction: earlier, ...read } = line;
    const first = { id: randomUUID(), page: page.number, sha256: result.source.sha256, rotation: page.rotation, read };
    const saved = new Date().toISOString();
    const made = edit.text === null ? [] : [{ ...(earlier ?? first), text: exactForm(edit.text), saved }];
    // They are applied in order, and a later one may cover what an earlier one left of a line.
    const corrections = earlier ? stored.toSpliced(stored.indexOf(earlier), 1, ...made) : [...stored, ...made];
    if (corrections.length)
      await store.write(correctionsLocation(uri), formatCorrections(corrections), "application/json");
    else await store.remove(correctionsLocation(uri));
    return corrections;
  });
}
