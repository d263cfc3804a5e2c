/** The faces, texts and photographs that pages are generated from, for fitting and for the benchmark. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import sharp from "sharp";
import type { GreyImage } from "#core/image/grey";
import type { Material } from "#core/learn/generate/style";
import { Random } from "#core/numeric/random";
import { FaceLibrary, FOREIGN_LETTERS } from "../lines/faces.ts";

const FACES = 70;
const PHOTOGRAPHS = 90;

/** The part of each photograph above or below all its words. */
async function wordlessParts(folder: string): Promise<GreyImage[]> {
  const parts: GreyImage[] = [];
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".jpg"))) {
    if (parts.length === PHOTOGRAPHS) break;
    const words: { box: number[] }[] = JSON.parse(
      readFileSync(join(folder, name.replace(/jpg$/, "gt.json")), "utf8"),
    ).words;
    const { width, height } = await sharp(readFileSync(join(folder, name))).metadata();
    const first = Math.min(height, ...words.map(({ box }) => box[1]));
    const last = Math.max(0, ...words.map(({ box }) => box[1] + box[3]));
    const [top, rows] = first > height - last ? [0, first] : [last, height - last];
    if (rows < 0.3 * height) continue;
    const part = sharp(readFileSync(join(folder, name)))
      .extract({ left: 0, top, width, height: rows })
      .resize(640)
      .greyscale();
    const { data, info } = await part.raw().toBuffer({ resolveWithObject: true });
    parts.push({ width: info.width, height: info.height, data });
  }
  return parts;
}

export async function loadMaterial(corpus: string, seed: number): Promise<Material> {
  const [library, random] = [new FaceLibrary(), new Random(seed)];
  const faces = Array.from({ length: FACES }, () => library.pick(random).face);
  const texts = ["en", "en", "fr", "de", "es", "it"].map((code) => {
    const text = gunzipSync(readFileSync(join(corpus, "text", `${code}.txt.gz`))).toString();
    return text.slice(0, 1e6).match(/(?<!\S)[a-zA-Zà-öø-üß.,;:!?'-]{1,14}(?!\S)/g) ?? [];
  });
  return {
    faces: faces.filter((face) => [..."éàüñß*:0"].every((character) => face.has(character))),
    texts,
    foreign: library.plainFaces("foreign").flatMap((face) =>
      FOREIGN_LETTERS.map((all) => ({
        face,
        letters: [...all].filter((letter) => face.has(letter)).join(""),
      })).filter(({ letters }) => letters.length > 15),
    ),
    photographs: await wordlessParts(join(corpus, "scenes", "icdar2003")),
  };
}
