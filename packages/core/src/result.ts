/** What reading one page gives. Geometry is in the pixels of the supplied image, as a viewer shows it. */

export type Point = [x: number, y: number];
export type Box = [x: number, y: number, width: number, height: number];

export interface Word {
  text: string;
  box: Box;
  /** The chance that the word is right, from 0 to 1. */
  confidence: number;
  /** What the network and n-gram read, when the dictionary changed it. */
  raw?: string;
}

/** The four parallel lines y = slope * x + offset, with the page turned upright by its `rotation`. */
export interface Direction {
  slope: number;
  /** Offsets of the ascender line and the x-height line. */
  top: [number, number];
  /** Offsets of the baseline and the descender line. */
  bottom: [number, number];
}

export interface LineEnergy {
  total: number;
  heightRatio: number;
  centroidAngle: number;
  distance: number;
  bands: number;
}

export interface Line {
  text: string;
  confidence: number;
  /** An index into the page's `blocks`. */
  block: number;
  /** As a supplied layout gave it. */
  id?: string;
  /** An ISO 15924 code, such as Latn. */
  script?: string;
  /** An ISO 639 code, such as fr. */
  language?: string;
  writing?: "print" | "hand";
  /** The hyphen that ends the line belongs to the word, as in well-known. */
  hardHyphen?: boolean;
  box: Box;
  polygon: Point[];
  baseline: Point[];
  words: Word[];
  direction: Direction;
  energy: LineEnergy;
}

export const TEXT_BLOCK_TYPES = [
  "paragraph",
  "heading",
  "header",
  "footer",
  "page-number",
  "footnote",
  "marginalia",
  "caption",
] as const;
export const BLOCK_TYPES = [...TEXT_BLOCK_TYPES, "table", "picture", "separator"] as const;
export type BlockType = (typeof BLOCK_TYPES)[number];

export interface Cell {
  /** From 0, at the table's first heading row. */
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  box: Box;
  /** Given where the box would be a poor outline, as on a skewed page. */
  polygon?: Point[];
  text: string;
  /** As a supplied layout gave it. */
  id?: string;
}

/** What a supplied layout said of a block beyond Galley's own types, kept so that it can be written back. */
export interface SuppliedZone {
  /** The XML element, such as AdvertRegion. */
  element: string;
  /** The type in the file's own words, such as catch-word. */
  label?: string;
  /** The composed blocks around it, outermost first. */
  groups?: { id: string; label?: string }[];
}

export interface Block {
  type: BlockType;
  box: Box;
  polygon: Point[];
  /** A table's cells, row by row. The empty ones are there too. */
  cells?: Cell[];
  /** As a supplied layout gave it. */
  id?: string;
  supplied?: SuppliedZone;
}

export interface Diagnostics {
  regions: number;
  edges: number;
  linkedEdges: number;
  /** The graph's energy after each pass. */
  energy: { triplets: number; extend: number; prune: number };
  /** Writing that no word covers. */
  uncovered: Box[];
  milliseconds: { decode: number; regions: number; lines: number; layout: number; recognise: number };
}

export interface PageReading {
  /** A page is blank when nothing is written on it, and unread when there is writing and none was read. */
  status: "ok" | "blank" | "unread";
  width: number;
  height: number;
  /** Degrees clockwise that the image must be turned for its text to stand upright. */
  rotation: 0 | 90 | 180 | 270;
  /** The language model that fitted best, or null when none did. */
  language: string | null;
  estimatedCer: number;
  /** In reading order. */
  blocks: Block[];
  /** In reading order. */
  lines: Line[];
  diagnostics: Diagnostics;
}

/** The search's working, for drawing. It is not stored. */
export interface PageTrace {
  /** The corners of each character region. */
  regions: Point[][];
  /** Centroid to centroid, for each edge that the search left on. */
  links: [Point, Point][];
  /** For each line of the reading, its four direction lines from end to end. */
  directions: [Point, Point][][];
}

/** Where a point of an image lies once the image is turned upright by its rotation. */
export function uprightPoint(
  [x, y]: Point,
  { width, height, rotation }: Pick<PageReading, "width" | "height" | "rotation">,
): Point {
  if (rotation === 90) return [height - y, x];
  if (rotation === 180) return [width - x, height - y];
  return rotation === 270 ? [y, width - x] : [x, y];
}
