/** Cuts the transcribed lines, and gathers the faces and text that stream.ts renders from: `prepare.ts CLONES OUT CORPUS`. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "node:v8";
import { gzipSync } from "node:zlib";
import sharp from "sharp";
import { sampleBand } from "#core/image/band";
import { type GreyImage, greyImage } from "#core/image/grey";
import { heightAt } from "#core/lines/baseline";
import { clamp, histogram, histogramQuantile } from "#core/numeric/statistics";
import { decodePage } from "./decode.ts";
import { type MeasuredLine, measureLines } from "./measure.ts";
import { loadPenFaces } from "./pen-faces.ts";
import { HAND_ALPHABET, LANGUAGES, SHEET, type StoredLine, type StoredSheet, TILE } from "./prepared.ts";
import { HANDS, pagesOf } from "./sources.ts";

/** Registers repeat their column heads, dates and ditto marks without end. */
const MOST_REPEATS = 25;
const DARKEST = 30;

function cutTile(image: GreyImage, { baseline, size }: MeasuredLine): GreyImage {
  const step = size / TILE.xHeight;
  const [left, right] = [baseline[0][0], baseline[baseline.length - 1][0]];
  const width = Math.ceil((right - left) / step) + 2 * TILE.margin;
  const top = (x: number): number => heightAt(baseline, clamp(x, left, right)) - TILE.baseline * step;
  const band = { left: left - TILE.margin * step, stepX: step, stepY: step, width, height: TILE.height, top };
  const tile = sampleBand(image, band, histogramQuantile(histogram(image.data, 0, image.data.length, 997), 0.6));
  const counts = histogram(tile.data, (TILE.baseline - 16) * width, (TILE.baseline + 2) * width, 3);
  const paper = histogramQuantile(counts, 0.7);
  const gain = (TILE.paper - DARKEST) / Math.max(40, paper - histogramQuantile(counts, 0.01));
  // What is lighter than the paper is lost in a strip, and costly to store.
  const greys = Uint8ClampedArray.from({ length: 256 }, (_, grey) => TILE.paper + Math.min(2, gain * (grey - paper)));
  for (let i = 0; i < tile.data.length; i++) tile.data[i] = greys[tile.data[i]];
  return tile;
}

class SheetWriter {
  readonly sheets: StoredSheet[] = [];
  readonly files: Buffer[] = [];
  private readonly image = greyImage(SHEET.width, SHEET.rows * TILE.height, TILE.paper);
  private readonly filled = new Array<number>(SHEET.rows).fill(0);
  private lines: StoredLine[] = [];

  async add({ data, width }: GreyImage, line: Omit<StoredLine, "row" | "left" | "width">): Promise<void> {
    if (this.filled.every((used) => used + width > SHEET.width)) await this.flush();
    const row = this.filled.findIndex((used) => used + width <= SHEET.width);
    const left = this.filled[row];
    for (let y = 0; y < TILE.height; y++)
      this.image.data.set(data.subarray(y * width, (y + 1) * width), (row * TILE.height + y) * SHEET.width + left);
    this.filled[row] += width;
    this.lines.push({ ...line, row, left, width });
  }

  async flush(): Promise<void> {
    const { data, width, height } = this.image;
    const file = await sharp(data, { raw: { width, height, channels: 1 } })
      .webp({ quality: 33, effort: 1 })
      .toBuffer();
    this.files.push(file);
    this.sheets.push({ bytes: file.length, lines: this.lines });
    this.lines = [];
    this.filled.fill(0);
    data.fill(TILE.paper);
  }
}

const [clones, out, corpus] = process.argv.slice(2);
mkdirSync(out, { recursive: true });
for (const language of LANGUAGES)
  writeFileSync(join(out, `${language}.txt.gz`), readFileSync(join(corpus, "text", `${language}.txt.gz`)));
writeFileSync(join(out, "faces.bin"), gzipSync(serialize(loadPenFaces())));

const writer = new SheetWriter();
const repeats = new Map<string, number>();
for (const source of HANDS) {
  for (const page of pagesOf(clones, source)) {
    const image = await decodePage(page);
    if (!image) continue;
    for (const line of measureLines(page, image)) {
      const { text, printed } = line;
      if (!line.level || !text || [...text].some((character) => !HAND_ALPHABET.includes(character))) continue;
      const key = `${page.writer} ${text}`;
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      if ((repeats.get(key) ?? 0) > (printed ? 3 : MOST_REPEATS)) continue;
      const tile = cutTile(image, line);
      // A line far too short for its text has been transcribed with another.
      if (tile.width > SHEET.width || tile.width - 2 * TILE.margin < 7 * text.length) continue;
      await writer.add(tile, { text, printed, writer: page.writer, heldOut: page.heldOut });
    }
  }
  const [lines, bytes] = [writer.sheets.flatMap((sheet) => sheet.lines), Buffer.concat(writer.files)];
  console.error(`${source.repository}: ${lines.length} lines so far, in ${Math.round(bytes.length / 1e6)} MB`);
}
await writer.flush();
writeFileSync(join(out, "sheets.bin"), Buffer.concat(writer.files));
writeFileSync(join(out, "sheets.json.gz"), gzipSync(JSON.stringify(writer.sheets)));
