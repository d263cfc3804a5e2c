/**
 * Renders pages of each language, in faces and works that training never saw: `languages.ts OUT`.
 * Each language gets a folder of images with their text, and the name of Tesseract's model for it.
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { rescale } from "#core/image/band";
import { scan } from "#core/learn/render/degrade";
import type { Face } from "#core/learn/render/face";
import { PageComposer } from "#core/learn/render/page";
import { Random } from "#core/numeric/random";
import { FaceLibrary } from "../training/lines/faces.ts";
import { readText } from "../training/prepare/folder.ts";

const TESSERACT_MODELS =
  "la:lat pt:por nl:nld pl:pol cs:ces hu:hun ro:ron sl:slv sv:swe da:dan fi:fin tr:tur ru:rus uk:ukr sr:srp el:ell grc:grc";
const X_HEIGHT = 20;
/** A clean scan, a worn one in black and white, and a coarse one as from microfilm. */
const CONDITIONS = [
  { name: "clean", scale: 1, blur: 1, level: 0.45, grain: 0.05, noise: 3, threshold: undefined },
  { name: "worn", scale: 0.8, blur: 2, level: 0.48, grain: 0.18, noise: 12, threshold: 0.58 },
  { name: "coarse", scale: 0.42, blur: 3, level: 0.38, grain: 0.12, noise: 9, threshold: undefined },
];

const faces = new FaceLibrary().plainFaces("unseen");
for (const [seed, entry] of TESSERACT_MODELS.split(" ").entries()) {
  const [code, model] = entry.split(":");
  const folder = join(process.argv[2], code);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "tesseract-lang"), model);
  const random = new Random(seed);
  const prose = readText(`text/${code}.unseen`);
  for (const [i, { name, scale, noise, threshold, ...impression }] of CONDITIONS.entries()) {
    const excerpt = prose.substr(Math.floor((prose.length * (i + 0.1)) / 4), 2400).replace(/^\S* /, "");
    const printable = (face: Face): string => [...excerpt].filter((sign) => face.has(sign)).join("");
    const most = Math.max(...faces.map((face) => printable(face).length));
    const face = random.pick(faces.filter((face) => printable(face).length === most));
    const text = printable(face);
    const page = new PageComposer(1500, 1500, random);
    page.paragraph(text, { left: 90, top: 90, right: 1410, bottom: 1410 }, { face, xHeight: X_HEIGHT });
    const image = rescale(page.finish({ ...impression, hardness: 2.5, patches: impression.grain / 2 }), scale);
    scan(image, { paper: 225, ink: 50, noise, threshold }, random);
    const { data, width, height } = image;
    await sharp(data, { raw: { width, height, channels: 1 } })
      .png()
      .toFile(join(folder, `${name}.png`));
    writeFileSync(join(folder, `${name}.gt.txt`), page.text);
  }
}
