/** Gathers small pages with their lines marked, for train.py: `prepare.ts CLONES OUT CORPUS HANDS`. HANDS is what hands/prepare.ts wrote. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import sharp from "sharp";
import { rescale } from "#core/image/band";
import { Random } from "#core/numeric/random";
import { median } from "#core/numeric/statistics";
import type { Point } from "#core/result";
import { decodePage } from "../hands/decode.ts";
import { measureLines } from "../hands/measure.ts";
import { Phrases } from "../hands/phrases.ts";
import { HANDS, pagesOf, type Source } from "../hands/sources.ts";
import { TileStore } from "../hands/tiles.ts";
import { renderForm } from "./forms.ts";
import type { MarkedLine, MarkedPage } from "./page.ts";

const PRINTED: Source[] = [
  {
    repository: "HTR-imprime-16e-siecle",
    take: /^data\/.*\/f\d+\.xml$/,
    leaveOut: /bpt6k(1514025q|70048d|70526g|724151|79040t|8711898c|990549b)/,
    share: 0.3,
    printed: true,
  },
  { repository: "HTR-incunable-15e-siecle", take: /^data\/.*(?<!chocomufin)\.xml$/, share: 0.08, printed: true },
  {
    repository: "historical-ocr-analysis",
    take: /^public\/data\/xml\//,
    leaveOut: /12770ad3f769|305283f45e2c|41f0b7bc8fba|954405f4fa87|bdb12c0f6005|c2aa91800a83/,
    share: 0.4,
    printed: true,
  },
];

/** Pixels: the size of a stored page's usual line. */
const SIZE = 8.5;
/** The share of pages to take from collections that have many alike. */
const SHARES: Record<string, number> = {
  "lectaurep-repertoires": 0.22,
  "FONDUE-FR-MSS-18": 0.45,
  "lectaurep-bronod": 0.08,
  Tables_decennales_HTR: 0.3,
  JosephHookerHTR: 0.5,
  "FONDUE-DE-MSS-18": 0.3,
  "CREMMA-MSS-17": 0.8,
  // Its images are single lines.
  htr_german_kurrent_model: 0,
};
const [FORMS, PHOTOGRAPHS] = [90, 70];

const [clones, out, corpus, hands] = process.argv.slice(2);
const files: Buffer[] = [];
const index: object[] = [];

async function store({ image, lines, ...flags }: MarkedPage, scale: number): Promise<void> {
  const { data, width, height } = rescale(image, scale);
  const file = await sharp(data, { raw: { width, height, channels: 1 } })
    .webp({ quality: 40, effort: 1 })
    .toBuffer();
  const place = (length: number): number => Math.round(10 * length * scale) / 10;
  const placed = lines.map(({ middle, size, kind }) => ({
    middle: middle.map((point) => point.map(place)),
    size: place(size),
    kind,
  }));
  files.push(file);
  index.push({ bytes: file.length, width, height, lines: placed, ...flags });
}

for (const source of [...HANDS, ...PRINTED]) {
  for (const page of pagesOf(clones, { ...source, share: SHARES[source.repository] ?? source.share })) {
    const image = await decodePage(page);
    const measured = image ? measureLines(page, image) : [];
    if (!image || measured.length === 0) continue;
    const lines = measured.map(
      ({ baseline, size, level, printed }): MarkedLine => ({
        middle: baseline.map(([x, y]): Point => [x, y - size / 2]),
        size,
        kind: !level ? "ignored" : printed ? "print" : "hand",
      }),
    );
    await store(
      { image, lines, partial: page.partial, heldOut: page.heldOut },
      SIZE / median(lines.map(({ size }) => size)),
    );
  }
  console.error(
    `${source.repository}: ${files.length} pages so far, in ${Math.round(Buffer.concat(files).length / 1e6)} MB`,
  );
}

const random = new Random(1);
const [phrases, tiles] = [new Phrases(hands), new TileStore(hands, random)];
for (let i = 0; i < FORMS; i++) {
  await tiles.grow();
  await store(renderForm(phrases, tiles, random), 0.6);
}

const scenes = join(corpus, "scenes", "icdar2003");
const photographs = readdirSync(scenes).filter((name) => name.endsWith(".jpg"));
for (let i = 0; i < PHOTOGRAPHS; i++) {
  const path = join(scenes, photographs[Math.floor((i * photographs.length) / PHOTOGRAPHS)]);
  const { data, info } = await sharp(path).greyscale().raw().toBuffer({ resolveWithObject: true });
  const { words }: { words: { box: number[] }[] } = JSON.parse(readFileSync(path.replace(/jpg$/, "gt.json"), "utf8"));
  const lines = words.map(
    ({ box: [left, top, width, height] }): MarkedLine => ({
      middle: [
        [left, top + height / 2],
        [left + width, top + height / 2],
      ],
      size: height / 2.5,
      kind: "ignored",
    }),
  );
  await store(
    { image: { data, width: info.width, height: info.height }, lines, partial: false, heldOut: false },
    500 / Math.max(info.width, info.height),
  );
}

mkdirSync(out, { recursive: true });
writeFileSync(join(out, "pages.bin"), Buffer.concat(files));
writeFileSync(join(out, "pages.json.gz"), gzipSync(JSON.stringify(index)));
