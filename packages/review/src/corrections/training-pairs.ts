/** Corrected lines as material for training: a picture, and the text that it shows. */
import { mean } from "@galley/core/numeric";
import type { Line, Word } from "@galley/core/result";
import { pageNumbered, sourceName } from "@galley/formats";
import { openResult } from "@galley/jobs";
import { inFolder, pathBelow, SourceFailure, type Store } from "@galley/storage";
import diff from "fast-diff";
import { isDoubtful } from "../catalogue/scale.ts";
import type { Scans } from "../scans.ts";
import { bearsText, type CorrectedPage, correctPage, wordsInCells } from "./apply.ts";
import { wordsRead } from "./edit-lines.ts";
import { readCorrections } from "./history.ts";
import { correctedPath } from "./locations.ts";
import type { Correction } from "./record.ts";
import { type Frame, partOf, sameBox, shareRow, textOf, uprightBox } from "./shapes.ts";

/** Characters in a stretch of a line as long as it is high. Narrow print has 4, and a tall hand's box may hold 7. */
const MOST_DENSITY = 8;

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

const lettersIn = (text: string): number => text.replace(/[^\p{L}\p{N}]/gu, "").length;

/**
 * Why the picture of a line would not show its text, if it would not.
 * @param read What the engine read there. It is empty where someone drew the line.
 */
export function mismatch(line: Line, read: Word[], frame: Frame): string | undefined {
  const starts = line.words.map((word) => uprightBox(frame, word.box)[0]);
  const turnsBack = (word: Word, i: number): boolean =>
    i > 0 && starts[i] < starts[i - 1] && !shareRow(frame, word.box, line.words[i - 1].box);
  if (line.words.some(turnsBack)) return "it spans more than one printed line";
  const [, , width, height] = uprightBox(frame, line.box);
  if (line.text.length > MOST_DENSITY * (width / height + 1)) return "its text is too long for its outline";
  // A poor reading, as of handwriting, says nothing about what the picture shows.
  if (read.length === 0 || mean(read.map((word) => word.confidence)) < 0.5) return undefined;

  const parts = diff(textOf(read), line.text, undefined, true);
  const same = parts.reduce((sum, [kind, text]) => sum + (kind === diff.EQUAL ? text.length : 0), 0);
  const isUnlike = read.length > 2 && !read.some(isDoubtful) && same < textOf(read).length / 3;
  // The outline ends where the reading does, so words that were added at an end lie outside it.
  const growth = (ends: diff.Diff[]): number => {
    const changed = ends.slice(
      0,
      Math.max(
        0,
        ends.findIndex(([kind]) => kind === diff.EQUAL),
      ),
    );
    const words = (wanted: number): string => changed.find(([kind]) => kind === wanted)?.[1] ?? "";
    const [added, gone] = [words(diff.INSERT), words(diff.DELETE)];
    const surplus = lettersIn(added) - lettersIn(gone);
    return /\s/.test(added) && surplus > (gone ? 3 : 0) ? surplus : 0;
  };
  if (growth(parts) || growth(parts.toReversed())) return "words were typed that lie outside its outline";
  const dropped = (word: Word): boolean =>
    !isDoubtful(word) && lettersIn(word.text) > 2 && !line.text.includes(word.text);
  const lost = lettersIn(textOf(read)) - lettersIn(line.text);
  if (lost > 2 && read.some(dropped)) return "words that it shows were taken out";
  return isUnlike ? "its text is unlike what was clearly read there" : undefined;
}

/** Each line whose text was typed or confirmed. Of a table's row, each cell whose words are all sure. */
function checkedLines({ zones, corrections, page }: CorrectedPage): { id: string; line: Line; read: Word[] }[] {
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
            .map((words) => partOf(whole, words, page))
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
        const [pair, reason] = [{ name, page: number, text: line.text }, mismatch(line, read, page)];
        if (reason) leftOut({ ...pair, reason });
        else {
          const image = await scans.line(name, source, { number, line, rotation: page.rotation });
          yield { ...pair, id, image, writing: line.writing };
        }
      }
    }
  } finally {
    await opened.close();
  }
}
