/** Writes strips of handwriting to standard output, in the format of lines/stream.ts: `stream.ts PREPARED SEED`. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { gunzipSync } from "node:zlib";
import type { GreyImage } from "#core/image/grey";
import { plainStrip, variedStrip } from "#core/learn/render/distort";
import { Random } from "#core/numeric/random";
import { scribbledTile, writtenTile } from "./pen.ts";
import { Phrases } from "./phrases.ts";
import { HAND_ALPHABET, HAND_STRIP, type PenFace } from "./prepared.ts";
import { type Tile, TileStore } from "./tiles.ts";

const KINDS = [
  { kind: "scanned", weight: 62 },
  { kind: "joined", weight: 26 },
  { kind: "unjoined", weight: 6 },
  { kind: "print", weight: 3.5 },
  { kind: "scribble", weight: 1.2 },
  { kind: "reversed", weight: 1.3 },
] as const;
/** Lines between the decoding of one sheet and the next, so that the stream starts at once. */
const LINES_A_SHEET = 40;

async function send(strip: GreyImage, text: string, scanned: boolean): Promise<void> {
  const label = Buffer.from(text);
  const header = new Uint8Array(Uint16Array.of(strip.width, label.length, Number(scanned)).buffer);
  if (!process.stdout.write(Buffer.concat([header, label, strip.data]))) await once(process.stdout, "drain");
}

/** A line upside down or seen from the back of the leaf, which must read as nothing. */
function reversed({ image }: Tile, random: Random): GreyImage {
  const data = image.data.slice();
  if (random.chance(0.5)) data.reverse();
  else for (let row = 0; row < data.length; row += image.width) data.subarray(row, row + image.width).reverse();
  return { ...image, data };
}

const [prepared, seed] = process.argv.slice(2);
/** One long stream would run into that of another seed. */
const randomFor = (line: number): Random =>
  new Random(createHash("md5").update(`${seed} ${line}`).digest().readInt32LE());
const faces: PenFace[] = deserialize(gunzipSync(readFileSync(join(prepared, "faces.bin"))));
const phrases = new Phrases(prepared);
const store = new TileStore(prepared, randomFor(-1));
const heldOut = await store.heldOut();

console.log(JSON.stringify({ alphabet: HAND_ALPHABET, strip: HAND_STRIP, heldOut: heldOut.length }));
for (const { image, text } of heldOut) await send(plainStrip(image, HAND_STRIP), text, true);
let lastWritten: GreyImage | undefined;
for (let line = 0; ; line++) {
  if (line % LINES_A_SHEET === 0) await store.grow();
  const random = randomFor(line);
  const { kind } = random.weighted(KINDS);
  const other = (): GreyImage => (lastWritten && random.chance(0.3) ? lastWritten : store.pick(random).image);
  if (kind === "scanned") {
    const { image, text } = store.pick(random);
    await send(
      variedStrip(image, text, { geometry: HAND_STRIP, strength: 1, crowding: 0.12, other }, random),
      text,
      true,
    );
  } else if (kind === "scribble" || kind === "reversed") {
    const tile = store.pick(random);
    const image = kind === "reversed" && tile.text.length > 12 ? reversed(tile, random) : scribbledTile(random);
    await send(variedStrip(image, "", { geometry: HAND_STRIP, strength: 1, crowding: 0.3, other }, random), "", false);
  } else {
    const text = phrases.line(random, kind === "print" ? 0.3 : kind === "unjoined" ? 0.1 : 0.005);
    const image = writtenTile(text, faces, kind, random);
    if (!image) continue;
    const strength = kind === "print" ? 0.5 : 0.8;
    await send(
      variedStrip(image, text, { geometry: HAND_STRIP, strength, crowding: 0.45, other }, random),
      text,
      false,
    );
    lastWritten = image;
  }
}
