import type { PageLayout } from "#core/arrange/page-layout";
import type { BoxLine, Piece, Sheet } from "#core/arrange/pieces";
import { LevelIndex } from "#core/arrange/visibility";
import type { ZoneType } from "#core/arrange/zones";
import { overlap, type Rect } from "#core/regions/boxes";

export interface TrueBlock {
  /** Absent where the source's type is none of ours. */
  type?: ZoneType;
  /** Its place in the reading order, when it has one. */
  rank?: number;
}

/** The band of a true line's small letters, in the pixels of the page's lines. */
export interface TrueLine extends Rect {
  block: TrueBlock;
  text: string;
}

/** What arranging is given for a page, with the right answer. */
export interface LabelledPage {
  source: string;
  name: string;
  isKeptOut: boolean;
  lines: BoxLine[];
  layout: PageLayout;
  /** Within a block, in reading order. */
  truth: TrueLine[];
  /** Whether a block may hold several paragraphs, as the regions of newspapers do. */
  mergesParagraphs: boolean;
}

/** Finds the index of the true line that a piece mostly lies on. */
export function truthFinder({ truth }: LabelledPage, { frame, size }: Sheet): (piece: Piece) => number | undefined {
  const index = new LevelIndex(
    truth.map((line, i) => ({ ...frame.rect(line), i })),
    2 * size,
  );
  return (piece) => {
    let best: number | undefined;
    let most = 0.15 * (piece.right - piece.left) * piece.size;
    for (const line of index.within(piece.top, piece.bottom)) {
      const across = Math.max(0, overlap(piece.left, piece.right, line.left, line.right));
      const shared = across * overlap(piece.top, piece.bottom, line.top, line.bottom);
      if (shared > most) [best, most] = [line.i, shared];
    }
    return best;
  };
}

export function emptyLayout(width: number, height: number, xHeight: number): PageLayout {
  const rules = { horizontal: [], vertical: [] };
  return { width, height, xHeight, skew: 0, lean: 0, rules, letters: [], marks: [], pictures: [] };
}
