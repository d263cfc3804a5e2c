/** Renders the letter that the handwriting tests read: `write-fixture.ts PREPARED`. It needs the script faces, so its image is kept. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { gunzipSync } from "node:zlib";
import sharp from "sharp";
import type { GreyImage } from "#core/image/grey";
import { packagedFace } from "#core/learn/evaluate/experiments/material";
import { PageComposer } from "#core/learn/render/page";
import { Random } from "#core/numeric/random";
import { writeIn } from "../baselines/forms.ts";
import { writtenTile } from "./pen.ts";
import type { PenFace } from "./prepared.ts";

const OUT = "test/pages/letter";
const BODY = [
  "Dear Sir,",
  "I have the honour to inform you that",
  "the north pier suffered greatly in the",
  "winter, and that the outer wall must",
  "be taken down before the summer. The",
  "stone should be brought by water from",
  "the old quarry when the weather allows.",
  "Yours very truly",
];
const SEED = 11;

const faces: PenFace[] = deserialize(gunzipSync(readFileSync(join(process.argv[2], "faces.bin"))));
const cursive = faces.filter(({ name }) => name.startsWith("cedarville"));
const page = new PageComposer(1300, 1150);
const style = { face: packagedFace("libre-baskerville"), xHeight: 16 };
page.line("THE HARBOUR BOARD", 650, 90, { ...style, xHeight: 22 }, true);
page.line("Office of the Engineer, North Quay", 650, 150, style, true);
const end = page.line("Subject of this letter:", 90, 270, style);
const image = page.finish();
const write = (text: string, left: number, baseline: number): void =>
  writeIn(image, writtenTile(text, cursive, "joined", new Random(SEED)) as GreyImage, 1.7, left, baseline);
write("the state of the pier", end + 10, 268);
for (const [i, text] of BODY.entries()) write(text, 60, 400 + 90 * i);
await sharp(image.data, { raw: { width: image.width, height: image.height, channels: 1 } })
  .toColourspace("b-w")
  .png({ compressionLevel: 9 })
  .toFile(`${OUT}.png`);
writeFileSync(`${OUT}.gt.txt`, `${page.text} the state of the pier\n${BODY.join("\n")}\n`);
