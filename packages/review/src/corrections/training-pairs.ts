/** Corrected lines as material for training: a picture, and the text that it shows. */
import type { Line, Word } from "@galley/core/result";
import { pageNumbered, sourceName } from "@galley/formats";
import { openResult } from "@galley/jobs";
import { inFolder, pathBelow, SourceFailure, type Store } from "@galley/storage";
import type { Scans } from "../scans.ts";
import { bearsText, type CorrectedPage, correctPage } from "./apply.ts";
import { wordsRead } from "./edit-lines.ts";
import { readCorrections } from "./history.ts";
import { linePicture } from "./line-picture.ts";
import { correctedPath } from "./locations.ts";
import type { Correction } from "./record.ts";
import { frameOf, partOf, sameBox } from "./shapes.ts";
import { wordsInCells } from "./table-rows.ts";

export interface TrainingPair {
  /** The source's path below the results. */
  name: string;
  page: number;
  /** Tells it from the page's other pairs, and stays the same from run to run. */
  id: string;
  text: string;
  /** A PNG. */
  image: Uint8Array;
  writing?: Line["writing"];
}

/** A corrected line whose picture would not show its text. */
export interface LeftOut extends Pick<TrainingPair, "name" | "page" | "text"> {
  reason: string;
}

/** Each line whose text was typed or confirmed. Of a table's row, each cell whose words are all sure. */
function checkedLines({ zones, corrections }: CorrectedPage): { id: string; line: Line; read: Word[] }[] {
  const counts = new Map<string, number>();
  return zones.flatMap(({ block, lines }) =>
    lines.flatMap(({ key = "", checked, ...whole }) => {
      if (!checked || !whole.text || !bearsText(block)) return [];
      const correction = corrections.get(key) as Correction;
      const isSure = (words: Word[]): boolean => words.length > 0 && words.every((word) => word.confidence === 1);
      const isDrawn = ({ box }: Line): boolean => correction.drawn.some((area) => sameBox(area, box));
      // What was typed into an empty cell has no outline of its own.
      const parts = block.cells
        ? wordsInCells(block.cells, [whole])
            .filter(isSure)
            .map((words) => partOf(whole, words))
            .filter((part) => wordsRead(correction, part.box).length > 0)
        : [whole];
      return parts.map((line) => {
        const count = (counts.get(key) ?? 0) + 1;
        counts.set(key, count);
        const id = key.slice(0, 8) + (count > 1 ? `-${count}` : "");
        return { id, line, read: isDrawn(line) ? [] : wordsRead(correction, line.box) };
      });
    }),
  );
}

/** The paths, below `results`, of the results that have corrections. */
export async function correctedResults(store: Store, results: string): Promise<string[]> {
  const paths = new Set<string>();
  for await (const { uri } of store.list(results)) {
    const path = correctedPath(pathBelow(results, uri) ?? "");
    if (path) paths.add(path);
  }
  return [...paths].sort();
}

/**
 * The pairs of one of `correctedResults`.
 * @throws SourceFailure when its result, its corrections or its scan cannot be used.
 */
export async function* trainingPairs(
  store: Store,
  scans: Scans,
  { results, path }: { results: string; path: string },
  leftOut: (line: LeftOut) => void,
): AsyncIterable<TrainingPair> {
  const [uri, name] = [inFolder(results, path), sourceName(path) ?? path];
  const stored = await readCorrections(store, uri);
  const opened = await openResult(store, uri);
  if (!opened) throw new SourceFailure("missing", "it has corrections and no result: read its source again");
  try {
    const { source } = opened.result;
    for (const [number, corrections] of [...stored].sort(([a], [b]) => a - b)) {
      const page = pageNumbered(opened.result, number);
      if (!page || page.status === "failed") continue;
      for (const { id, line, read } of checkedLines(correctPage(page, source.sha256, corrections))) {
        const [pair, frame] = [{ name, page: number, text: line.text }, frameOf(page, line)];
        const picture = linePicture(line, read, frame);
        if ("reason" in picture) leftOut({ ...pair, ...picture });
        else {
          const image = await scans.line(name, source, {
            number,
            line: { ...line, ...picture },
            rotation: frame.rotation,
          });
          yield { ...pair, id, image, writing: line.writing };
        }
      }
    }
  } finally {
    await opened.close();
  }
}
