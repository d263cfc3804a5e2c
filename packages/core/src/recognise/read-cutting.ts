import type { Cutting, ReadCutting } from "../arrange/cutting.ts";
import { descreen } from "../image/descreen.ts";
import { type GreyImage, greyImage } from "../image/grey.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import { histogram, histogramQuantile } from "../numeric/statistics.ts";
import { enclose } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import { PageReader } from "./page-reader.ts";
import type { ReadLine } from "./read-line.ts";
import type { Reread } from "./reread.ts";

/** In x-heights: the bare paper around a cutting, which is more than a strip takes at any size. */
const MARGIN = 2;

/** Pastes a cutting's parts on paper of their own grey. `origin` is where the result's corner lies on the page. */
function pasted(page: GreyImage, { line, parts }: Cutting): { image: GreyImage; origin: Point } {
  const whole = parts.map(({ left, top, right, bottom, shift }) => ({
    left: Math.max(0, Math.floor(left)),
    top: Math.max(0, Math.floor(top)),
    right: Math.min(page.width, Math.ceil(right)),
    bottom: Math.min(page.height, Math.ceil(bottom)),
    shift: Math.round(shift),
  }));
  const box = enclose(whole.map((part) => ({ ...part, left: part.left - part.shift, right: part.right - part.shift })));
  const margin = Math.ceil(MARGIN * line.xHeight);
  const origin: Point = [box.left - margin, box.top - margin];
  // A 0 marks what is still bare, until the parts have shown the grey of their paper.
  const image = greyImage(
    Math.max(0, box.right - box.left) + 2 * margin,
    Math.max(0, box.bottom - box.top) + 2 * margin,
    0,
  );
  const { data, width } = image;
  for (const { left, top, right, bottom, shift } of whole) {
    for (let y = top; y < bottom; y++) {
      const start = (y - origin[1]) * width - shift - origin[0];
      for (let x = left; x < right; x++) data[start + x] = page.data[y * page.width + x] || 1;
    }
  }
  const counts = histogram(data, 0, data.length, 1);
  counts[0] = 0;
  const paper = histogramQuantile(counts, 0.75);
  for (let i = 0; i < data.length; i++) data[i] ||= paper;
  descreen(image, line.xHeight);
  return { image, origin };
}

/** Reads cuttings of a page in the languages of that page's reader, and with `reread` if the user chose another recogniser. */
export function cuttingReader(page: GreyImage, pageReader: PageReader, models: Models, reread?: Reread): ReadCutting {
  const read = async (image: GreyImage, line: TextLine): Promise<ReadLine> => {
    const reader = new PageReader(image, { scale: 1 }, models);
    reader.useLanguagesOf(pageReader);
    const first = await reader.read(line);
    return reread && first.words.length > 0 ? reader.reread(first, reread) : first;
  };
  return async (cutting) => {
    const { line, parts } = cutting;
    const { image, origin } = pasted(page, cutting);
    const closed = parts[parts.length - 1].shift;
    const baseline = line.baseline.map(([x, y], i): Point => [x - origin[0] - (i > 0 ? closed : 0), y - origin[1]]);
    const reading = await read(image, {
      ...line,
      baseline,
      left: line.left - origin[0],
      right: line.right - closed - origin[0],
    });
    const onPage = (x: number, inward: number): number => {
      const place = x + origin[0];
      return place + (parts.findLast(({ left, shift }) => left - shift <= place + inward) ?? parts[0]).shift;
    };
    const inward = 0.15 * line.xHeight;
    const words = reading.words.map((word) => ({
      ...word,
      left: onPage(word.left, inward),
      right: onPage(word.right, -inward),
    }));
    return { ...reading, left: line.left, right: line.right, baseline: line.baseline, words };
  };
}
