/** Reads generated tables, clean, bitonal and as JPEG: `npm run bench:tables -- [COUNT] [FIRST_SEED] [GENRES] [MODEL]`. */
import { mkdirSync } from "node:fs";
import sharp, { type Sharp } from "sharp";
import { loadModels } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { readPage } from "#core/read-page";
import { drawTable, mistakesIn } from "../../test/pages/tables.ts";
import { FaceLibrary, type Genre } from "../../training/lines/faces.ts";

const [count = "200", first = "100000", genres = "unseen", folder = "models"] = process.argv.slice(2);
const OUT = ".cache/tables";
const SCANS: Record<string, (image: Sharp) => Sharp> = {
  clean: (image) => image.png({ compressionLevel: 1 }),
  bitonal: (image) => image.threshold(180).png({ compressionLevel: 1 }),
  jpeg: (image) => image.jpeg({ quality: 50 }),
};

const [models, faces] = [await loadModels(folder), new FaceLibrary()];
const totals = Object.keys(SCANS).map((scan) => ({
  scan,
  tables: 0,
  rows: 0,
  wrongRows: 0,
  cells: 0,
  wrongCells: 0,
  wrongGrids: 0,
}));
mkdirSync(OUT, { recursive: true });
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  const random = new Random(-seed);
  const { face } = faces.pick(random, random.pick(genres.split(",")) as Genre);
  const { image, content, style } = drawTable(seed, face);
  const total = totals[seed % totals.length];
  const turn = random.pick([0, 0, random.between(-1, 1)]) + (random.chance(0.1) ? 90 : 0);
  const raw = { width: image.width, height: image.height, channels: 1 } as const;
  const turned = await sharp(image.data, { raw })
    .rotate(turn, { background: "white" })
    .png({ compressionLevel: 0 })
    .toBuffer();
  const file = await SCANS[total.scan](sharp(turned)).toBuffer();
  const { data, info } = await sharp(file).greyscale().raw().toBuffer({ resolveWithObject: true });
  const reading = await readPage({ width: info.width, height: info.height, data }, models);
  const { rows, cells } = mistakesIn(content, reading);
  const given = reading.blocks.flatMap((block) => block.cells ?? []);
  const isWrongGrid = given.length !== content.cells.length;
  total.tables++;
  total.rows += content.rows;
  total.wrongRows += rows.length;
  total.cells += content.cells.length;
  total.wrongCells += cells.length;
  total.wrongGrids += Number(isWrongGrid);
  if (cells.length === 0) continue;
  await sharp(file).toFile(`${OUT}/${seed}.png`);
  const grid = isWrongGrid ? ` grid of ${given.length} for ${content.cells.length};` : "";
  console.log(`${seed} ${total.scan} ${style.ruling}:${grid} ${cells.length} cells: ${cells.slice(0, 4).join("; ")}`);
}
for (const { scan, tables, rows, wrongRows, cells, wrongCells, wrongGrids } of totals) {
  const share = (wrong: number, all: number): string => `${(100 - (100 * wrong) / all).toFixed(1)}% of ${all}`;
  console.log(
    `${scan}: rows ${share(wrongRows, rows)}, cells ${share(wrongCells, cells)}, grids ${share(wrongGrids, tables)}`,
  );
}
