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
  /** Lines of one paragraph share a number, counted from 0 in reading order. */
  block: number;
  box: Box;
  polygon: Point[];
  baseline: Point[];
  words: Word[];
  direction: Direction;
  energy: LineEnergy;
}

export interface Diagnostics {
  regions: number;
  edges: number;
  linkedEdges: number;
  /** The graph's energy after each pass. */
  energy: { triplets: number; extend: number; prune: number };
  /** Ink that looks like text and that no line covers. */
  uncovered: Box[];
  milliseconds: { decode: number; regions: number; lines: number; layout: number; recognise: number };
}

export interface PageReading {
  status: "ok" | "blank";
  width: number;
  height: number;
  /** Degrees clockwise that the image must be turned for its text to stand upright. */
  rotation: 0 | 90 | 180 | 270;
  /** The language model that fitted best, or null when none did. */
  language: string | null;
  estimatedCer: number;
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
