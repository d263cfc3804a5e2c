/** A page as the proofreader's screen shows it. */
import { cornersOf } from "@galley/core/blocks";
import type { Block, Box, Cell, Line, Point, Word } from "@galley/core/result";
import type { FailedPage, ReadPage, Result } from "@galley/formats/result";
import {
  type CorrectedLine,
  type CorrectedPage,
  correctedCount,
  delivered,
  type Seen,
  wordsInCells,
  wordsRead,
  type Zone,
} from "@galley/review/corrections";
import { textOf } from "@galley/review/shapes";

/** What can be opened in the editor: a line, or a table's cell. */
export interface Field {
  box: Box;
  polygon: Point[];
  text: string;
  words: Word[];
  /** What the engine read here, if someone has changed or confirmed it. Empty where it read nothing. */
  was?: string;
  /** The line itself, or the row that a cell's words lie in. */
  line?: Seen & Pick<Line, "direction" | "energy" | "language" | "writing">;
  cell?: Pick<Cell, "row" | "column" | "rowSpan" | "columnSpan">;
}

export interface ShownBlock extends Pick<Block, "type" | "box" | "polygon"> {
  /** Names the block in an edit. */
  anchor: Box;
  fields: Field[];
}

export interface ShownPage extends Omit<ReadPage, "lines" | "blocks"> {
  blocks: ShownBlock[];
  /** Lines that someone has corrected, confirmed or added. */
  corrected: number;
  isRearranged: boolean;
  /** Corrections that were made on another version of the scan and no longer fit. */
  stale: number;
}

export interface Sheet {
  source: Pick<Result["source"], "uri" | "sha256">;
  pageCount: number;
  page: FailedPage | ShownPage;
}

function fieldsOf({ block, lines }: Zone, { corrections }: CorrectedPage): Field[] {
  const readIn = (line: CorrectedLine | undefined, box: Box): string | undefined => {
    const correction = corrections.get(line?.key ?? "");
    return correction && textOf(wordsRead(correction, box));
  };
  const brief = ({ box, text, direction, energy, language, writing }: Line): Field["line"] => {
    return { box, text, direction, energy, language, writing };
  };
  if (!block.cells?.length) {
    return lines.map((line) => {
      const { box, polygon, text, words } = line;
      return { box, polygon, text, words, was: readIn(line, box), line: brief(line) };
    });
  }
  const held = wordsInCells(block.cells, lines);
  const holders = new Map(lines.flatMap((line) => line.words.map((word) => [word, line])));
  return block.cells.map(({ box, polygon = cornersOf(box), row, column, rowSpan, columnSpan }, i) => {
    const [words, text] = [held[i], textOf(held[i])];
    const line = holders.get(words[0]) ?? lines.find((one) => readIn(one, box));
    const read = readIn(line, box);
    const was = read !== text || words.every((word) => word.confidence === 1) ? read : undefined;
    return { box, polygon, text, words, was, line: line && brief(line), cell: { row, column, rowSpan, columnSpan } };
  });
}

export function shownPage(state: CorrectedPage): ShownPage {
  const { lines: _, ...page } = delivered(state);
  const blocks = state.zones.map((zone): ShownBlock => {
    const { type, box, polygon } = zone.block;
    return { type, box, polygon, anchor: zone.lines[0]?.box ?? box, fields: fieldsOf(zone, state) };
  });
  return { ...page, blocks, corrected: correctedCount(state), isRearranged: state.isRearranged, stale: state.stale };
}
