/** Cuts the transcribed lines, and gathers the faces and text that stream.ts renders from: `prepare.ts CLONES OUT CORPUS`. */

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "node:v8";
import { gzipSync } from "node:zlib";
import sharp from "sharp";
import { type GreyImage, greyImage } from "#core/image/grey";
import { cutTile, TILE } from "#core/learn/render/tile";
import { heightAt } from "#core/lines/baseline";
import { decodePage } from "./decode.ts";
import { measureLines } from "./measure.ts";
import { loadPenFaces } from "./pen-faces.ts";
import { HAND_ALPHABET, LANGUAGES, SHEET, type StoredLine, type StoredSheet } from "./prepared.ts";
import { HANDS, pagesOf } from "./sources.ts";

/** Registers repeat their column heads, dates and ditto marks without end. */
const MOST_REPEATS = 25;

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
      const { baseline, size } = line;
      const ends = { left: baseline[0][0], right: baseline[baseline.length - 1][0] };
      const tile = cutTile(image, { ...ends, xHeight: size, baseline: (x) => heightAt(baseline, x) });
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
