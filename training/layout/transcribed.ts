/** Real layouts in PAGE: newspapers without their images, and early print with the lines that Galley finds on it. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { ZoneType } from "#core/arrange/zones";
import { boxAround } from "#core/blocks";
import { heightAt } from "#core/lines/baseline";
import { Random } from "#core/numeric/random";
import { clamp, median } from "#core/numeric/statistics";
import type { Point } from "#core/result";
import { asFound, type SetLine } from "./box-sheet.ts";
import { emptyLayout, type LabelledPage, type TrueBlock, type TrueLine } from "./labelled.ts";

const TYPES: Record<string, ZoneType | undefined> = {
  paragraph: "paragraph",
  heading: "heading",
  header: "header",
  footer: "footer",
  "catch-word": "footer",
  "signature-mark": "footer",
  "page-number": "page-number",
  footnote: "footnote",
  "footnote-continued": "footnote",
  marginalia: "marginalia",
  caption: "caption",
};

export interface Transcription {
  width: number;
  height: number;
  lines: { block: TrueBlock; text: string; polygon: Point[]; baseline: Point[] }[];
  separators: Point[][];
  pictures: Point[][];
}

const nameOf = (node: XmlElement): string => node.name.replace(/.*:/, "");
const childrenOf = (node: XmlElement): XmlElement[] => node.children.filter((child) => child instanceof XmlElement);
const child = (node: XmlElement, name: string): XmlElement | undefined =>
  childrenOf(node).find((one) => nameOf(one) === name);

function within(node: XmlElement, name: string): XmlElement[] {
  return childrenOf(node).flatMap((one) => (nameOf(one) === name ? [one] : within(one, name)));
}

function pointsOf(node: XmlElement, name = "Coords"): Point[] {
  return (child(node, name)?.attributes.points.split(" ") ?? []).map((pair) => pair.split(",").map(Number) as Point);
}

/** Some files list a region's lines in the order that they were drawn, so a line that lies well above the last is moved up. */
function fromTheTop(lines: Transcription["lines"]): Transcription["lines"] {
  const sorted: Transcription["lines"] = [];
  for (const line of lines) {
    const [x, y, width, height] = boxAround(line.polygon);
    const at = sorted.findIndex((other) => {
      const [left, top, across] = boxAround(other.polygon);
      return top > y + height / 2 && left < x + width && left + across > x;
    });
    sorted.splice(at < 0 ? sorted.length : at, 0, line);
  }
  return sorted;
}

export function readTranscription(file: string): Transcription {
  const [page] = within(parseXml(readFileSync(file, "utf8")).root as XmlElement, "Page");
  const order = within(page, "RegionRefIndexed").map(({ attributes }) => attributes.regionRef);
  const regions = childrenOf(page).filter((region) => region.attributes.type !== "drop-capital");
  const lines = regions.flatMap((region) => {
    const rank = order.indexOf(region.attributes.id);
    const type = nameOf(region) === "TableRegion" ? "table" : TYPES[region.attributes.type];
    const block = { type, rank: rank < 0 ? undefined : rank };
    const own = within(region, "TextLine").map((line) => {
      const text = child(line, "TextEquiv")?.text.trim().replace(/\s+/g, " ") ?? "";
      return { block, text, polygon: pointsOf(line), baseline: pointsOf(line, "Baseline") };
    });
    return type === "table" ? own : fromTheTop(own.filter(({ polygon }) => polygon.length > 2));
  });
  const outlines = (pattern: RegExp): Point[][] =>
    regions.filter((region) => pattern.test(nameOf(region))).map((region) => pointsOf(region));
  return {
    width: Number(page.attributes.imageWidth),
    height: Number(page.attributes.imageHeight),
    lines: lines.filter(({ polygon }) => polygon.length > 2),
    separators: outlines(/Separator/),
    pictures: outlines(/Image|Graphic/),
  };
}

export function filesIn(folder: string, pattern: RegExp): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** Spreads a line's words along it by their lengths. */
function wordsAlong(text: string, left: number, right: number, size: number): SetLine["words"] {
  const texts = text.split(" ");
  const space = Math.min(0.7 * size, (right - left) / text.length);
  const letter = (right - left - space * (texts.length - 1)) / (text.length - texts.length + 1);
  let x = left - space;
  return texts.map((word) => {
    const start = x + space;
    x = start + letter * word.length;
    return { text: word, left: start, right: x };
  });
}

/** A page that has no image, with its true lines made as faulty as found ones when `random` is given. */
function fromBoxes(page: Transcription, random?: Random): Pick<LabelledPage, "lines" | "layout" | "truth"> {
  const usable = page.lines.filter(
    ({ text, baseline }) => text && baseline.length > 1 && baseline[0][0] < baseline[baseline.length - 1][0],
  );
  const measured = usable.map((line) => {
    const [left, , width, height] = boxAround(line.polygon);
    const [first, last] = [line.baseline[0], line.baseline[line.baseline.length - 1]];
    const slope = (last[1] - first[1]) / (last[0] - first[0]);
    return {
      ...line,
      left,
      width,
      slope,
      height: Math.max(8, height - Math.abs(slope) * width),
      pitch: width / line.text.length,
    };
  });
  const long = measured.filter(({ text }) => text.length > 25);
  const [skew, usualHeight, usualPitch] = (["slope", "height", "pitch"] as const).map((name) =>
    median(long.map((line) => line[name])),
  );
  // The files give no x-height. It is about as large as a letter is wide, and goes with the outline's height.
  const xHeight = 1.1 * usualPitch;
  const layout = { ...emptyLayout(page.width, page.height, xHeight), skew, lean: -skew };
  const [set, truth]: [SetLine[], TrueLine[]] = [[], []];
  for (const { text, block, baseline, left, width, height, pitch } of measured) {
    const byHeight = height / usualHeight;
    const size =
      xHeight *
      (text.length < 6 ? byHeight : Math.sqrt(byHeight * clamp(pitch / usualPitch, byHeight / 1.5, byHeight * 1.5)));
    const middle = heightAt([baseline[0], baseline[baseline.length - 1]], left + width / 2);
    set.push({ words: wordsAlong(text, left, left + width, size), size, foot: middle - (skew * width) / 2 });
    truth.push({ left, right: left + width, top: middle - size, bottom: middle, block, text });
  }
  for (const outline of random?.chance(0.25) ? [] : page.separators) {
    const [left, top, width, height] = boxAround(outline);
    const [x, y] = [left + width / 2, top + height / 2];
    if (random?.chance(0.08)) continue;
    if (width > Math.max(height, 6 * xHeight))
      layout.rules.horizontal.push({ left, right: left + width, top: y - 2, bottom: y + 2 });
    else if (height > 4.5 * xHeight)
      layout.rules.vertical.push({ left: x - 2, right: x + 2, top, bottom: top + height });
  }
  layout.pictures = page.pictures
    .map(boxAround)
    .map(([left, top, width, height]) => ({ left, top, right: left + width, bottom: top + height }));
  const exact = set.map(({ words, size, foot }) => {
    const x = words[0].left;
    return {
      words,
      xHeight: size,
      baseline: [
        [x, foot],
        [x + 1, foot + skew],
      ] as Point[],
    };
  });
  return { lines: random ? asFound(set, layout, random, skew) : exact, layout, truth };
}

/** Each source's files, and which of them are kept out of training: every nth, or all of them. */
const NEWSPAPERS = [
  { source: "reichsanzeiger-gt", pattern: /with-TableRegion.*\.xml$/, keptOut: 5 },
  { source: "hkb-gt", pattern: /GT-PAGE.*\.xml$/, keptOut: 4 },
  { source: "citlab-article-separation-measure", pattern: /xml_files_gt\/1[\d_-]*\.xml$/, keptOut: 1 },
];

export function newspapers(clones: string): LabelledPage[] {
  const random = new Random(1);
  return NEWSPAPERS.flatMap(({ source, pattern, keptOut }) =>
    filesIn(join(clones, source), pattern).flatMap((name, i) => {
      const page = readTranscription(name);
      // Of the Mannheim daily only the geometry is used, so its letters give way to their case.
      for (const line of source === "hkb-gt" ? page.lines : [])
        line.text = line.text.replace(/\p{Lu}/gu, "N").replace(/\p{Ll}/gu, "n");
      if (page.lines.filter(({ text }) => text.length > 25).length < 20) return [];
      const isKeptOut = i % keptOut === keptOut - 1;
      return { source, name, isKeptOut, mergesParagraphs: true, ...fromBoxes(page, isKeptOut ? undefined : random) };
    }),
  );
}
