import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import sharp from "sharp";
import { type GreyImage, greyImage } from "#core/image/grey";
import { TILE } from "#core/learn/render/tile";
import type { Random } from "#core/numeric/random";
import { SHEET, type StoredLine, type StoredSheet } from "./prepared.ts";

export interface Tile extends StoredLine {
  image: GreyImage;
}

/** A writer is drawn in proportion to this power of their lines: new hands teach more than more of the same. */
const WRITER_POWER = 0.62;
/** Other languages than French are scarce, and the notaries' registers repeat themselves. */
const emphasis = (writer: string): number =>
  /Hooker|Stanford|kurrent/.test(writer) ? 2 : writer.startsWith("lectaurep") ? 0.7 : 1;

/** The prepared lines. Sheets are decoded one at a time, in random order. */
export class TileStore {
  private readonly waiting: (StoredSheet & { file: Buffer })[];
  private readonly writers = new Map<string, { weight: number; tiles: Tile[] }>();
  private choices: { weight: number; tiles: Tile[] }[] = [];

  constructor(prepared: string, random: Random) {
    const sheets: StoredSheet[] = JSON.parse(gunzipSync(readFileSync(join(prepared, "sheets.json.gz"))).toString());
    const files = readFileSync(join(prepared, "sheets.bin"));
    let end = 0;
    this.waiting = sheets
      .map((sheet) => {
        end += sheet.bytes;
        return { ...sheet, file: files.subarray(end - sheet.bytes, end), order: random.next() };
      })
      .sort((a, b) => a.order - b.order);
  }

  async heldOut(): Promise<Tile[]> {
    const tiles: Tile[] = [];
    for (const { file, lines } of this.waiting) {
      const wanted = lines.filter((line) => line.heldOut);
      if (wanted.length > 0) tiles.push(...(await cutTiles(file, wanted)));
    }
    return tiles;
  }

  /** Decodes one more sheet, if any is left. */
  async grow(): Promise<void> {
    const sheet = this.waiting.pop();
    if (!sheet) return;
    const wanted = sheet.lines.filter((line) => !line.heldOut);
    for (const tile of await cutTiles(sheet.file, wanted)) {
      const writer = this.writers.get(tile.writer) ?? { weight: 0, tiles: [] };
      writer.weight = writer.tiles.push(tile) ** WRITER_POWER * emphasis(tile.writer);
      this.writers.set(tile.writer, writer);
    }
    this.choices = [...this.writers.values()];
    if (this.choices.length === 0) await this.grow();
  }

  pick(random: Random): Tile {
    return random.pick(random.weighted(this.choices).tiles);
  }
}

async function cutTiles(file: Buffer, lines: StoredLine[]): Promise<Tile[]> {
  const sheet = await sharp(file).extractChannel(1).raw().toBuffer();
  return lines.map((line) => {
    const image = greyImage(line.width, TILE.height);
    for (let y = 0, at = line.row * TILE.height * SHEET.width + line.left; y < TILE.height; y++, at += SHEET.width)
      image.data.set(sheet.subarray(at, at + line.width), y * line.width);
    return { ...line, image };
  });
}
