/** A page's blocks as an existing ALTO or PAGE file gives them. */
import type { Mapping } from "./image/affine.ts";
import type { Block, Cell, Point } from "./result.ts";

export interface SuppliedLine {
  id?: string;
  outline: Point[];
  /** Empty when the file gives none. */
  baseline: Point[];
}

export interface SuppliedCell extends Pick<Cell, "row" | "column" | "rowSpan" | "columnSpan" | "id"> {
  outline: Point[];
}

export interface SuppliedBlock extends Pick<Block, "type" | "id" | "supplied"> {
  outline: Point[];
  /** In reading order. A table has those of all its cells. */
  lines: SuppliedLine[];
  /** Row by row. */
  cells?: SuppliedCell[];
}

export interface Zoning {
  /** The page's size, in the unit of the outlines. */
  width: number;
  height: number;
  /** In reading order. */
  blocks: SuppliedBlock[];
}

export function mapBlocks(blocks: SuppliedBlock[], mapping: Mapping): SuppliedBlock[] {
  const map = (points: Point[]): Point[] => points.map(([x, y]) => mapping(x, y));
  return blocks.map((block) => ({
    ...block,
    outline: map(block.outline),
    lines: block.lines.map(({ id, outline, baseline }) => ({ id, outline: map(outline), baseline: map(baseline) })),
    cells: block.cells?.map((cell) => ({ ...cell, outline: map(cell.outline) })),
  }));
}
