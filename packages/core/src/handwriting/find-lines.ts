/** The line finder for handwriting, whose joined and sloping letters give the energy search too few regions to link. */
import type { GreyImage } from "../image/grey.ts";
import { turn } from "../image/view.ts";
import type { TextLine } from "../lines/text-line.ts";
import { sum } from "../numeric/statistics.ts";
import type { Point } from "../result.ts";
import { type BaselineMap, type Mapper, STRIDE, USUAL_SIZE } from "./baseline-map.ts";
import { findRidges, type Ridge } from "./ridges.ts";

export interface MappedLine extends TextLine {
  /** The map's chances that it is a line, and that it is print. */
  strength: number;
  print: number;
  /** Its printed and handwritten stretches, if it seems to have both. */
  parts?: MappedLine[];
}

/** The network's pixels: for a first look, and at most. */
const FIRST_PIXELS = 450_000;
const MOST_PIXELS = 4_000_000;
/** Times the usual size. An image whose lines come out smaller or larger is mapped again. */
const [SMALLEST, LARGEST] = [0.72, 1.75];
/** Cells of sideways writing: about one word. */
const FEWEST_SIDEWAYS = 120;

/** The size of the median length of line. */
function usualSize(ridges: Ridge[]): number | undefined {
  let rest = sum(ridges.map(({ left, right }) => right - left)) / 2;
  return ridges
    .toSorted((a, b) => a.size - b.size)
    .find(({ left, right }) => {
      rest -= right - left;
      return rest <= 0;
    })?.size;
}

function linesOf(ridges: Ridge[], { width, height }: GreyImage, base: 0 | 90): MappedLine[] {
  const lengthOf = (some: Ridge[]): number => sum(some.map(({ left, right }) => right - left));
  // A line or two of figures look much the same either way up, so a doubtful line follows the rest.
  const isPageInverted = lengthOf(ridges.filter(({ inverted }) => inverted > 0.5)) > lengthOf(ridges) / 2;
  const lineOf = ({ middle, size, strength, print, parts }: Ridge, isInverted: boolean): MappedLine => {
    const upright = isInverted ? middle.map(([x, y]): Point => [width - x, height - y]).reverse() : middle;
    return {
      turn: !isInverted ? base : base === 0 ? 180 : 270,
      left: upright[0][0],
      right: upright[upright.length - 1][0],
      baseline: upright.map(([x, y]): Point => [x, y + size / 2]),
      xHeight: size,
      glyphs: 0,
      strength,
      print,
      parts: parts?.map((part) => lineOf(part, isInverted)),
    };
  };
  return ridges.map((ridge) => {
    const isClear = ridge.right - ridge.left > 6 * ridge.size && Math.abs(ridge.inverted - 0.5) > 0.35;
    return lineOf(ridge, isClear ? ridge.inverted > 0.5 : isPageInverted);
  });
}

async function mapAtBestScale(
  image: GreyImage,
  mapper: Mapper,
  first: number,
): Promise<{ map: BaselineMap; ridges: Ridge[] }> {
  const most = Math.sqrt(MOST_PIXELS / image.data.length);
  const scale = Math.min(first, most);
  const map = await mapper(image, scale);
  const ridges = findRidges(map);
  const ratio =
    (usualSize(ridges.filter(({ print }) => print < 0.5)) ?? USUAL_SIZE * map.cell) / (USUAL_SIZE * map.cell);
  const better = Math.min(most, 2, scale / ratio);
  if (scale / better > SMALLEST && scale / better < LARGEST) return { map, ridges };
  const again = await mapper(image, better);
  return { map: again, ridges: findRidges(again) };
}

/** The lines of an image, written in any of the four directions. */
export async function findMappedLines(image: GreyImage, mapper: Mapper): Promise<MappedLine[]> {
  const first = Math.min(1, Math.sqrt(FIRST_PIXELS / image.data.length));
  const { map, ridges } = await mapAtBestScale(image, mapper, first);
  const lines = linesOf(ridges, image, 0);
  if (map.sideways.filter((logOdds) => logOdds > 0).length < FEWEST_SIDEWAYS) return lines;
  const turned = turn({ image, toSupplied: (x, y) => [x, y] }, 90).image;
  const sideways = await mapAtBestScale(turned, mapper, STRIDE / map.cell);
  return [...lines, ...linesOf(sideways.ridges, turned, 90)];
}
