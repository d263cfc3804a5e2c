/**
 * Writes finished strips to standard output for train.py: `stream.ts CORPUS CACHE SEED [FRAKTUR]`.
 *
 * First a line of JSON, then the held-out lines, then training lines without end. Each is its width and
 * text length (two uint16), 1 if scanned or 0 if rendered (uint16), the UTF-8 text, and the pixels.
 * FRAKTUR is a share of the lines to give to Fraktur, beyond its usual one.
 */
import { once } from "node:events";
import { Random } from "#core/numeric/random";
import { ALPHABET } from "#core/recognise/alphabet";
import { STRIP } from "#core/recognise/network/strip";
import type { Example } from "./example.ts";
import { FaceLibrary } from "./faces.ts";
import { Prose } from "./prose.ts";
import { renderedExample } from "./rendered.ts";
import { balance, isHeldOut, loadScannedLines, plainExample, variedExample } from "./scanned.ts";

const SCANNED_SHARE = 0.38;
/** Fraktur has few faces to render in, and newspapers set it narrower than the scanned books do. */
const SCANNED_FRAKTUR_SHARE = 0.7;
const NARROW = 0.92;

async function send({ strip, text }: Example, scanned: boolean): Promise<void> {
  const label = Buffer.from(text);
  const header = new Uint8Array(Uint16Array.of(strip.width, label.length, Number(scanned)).buffer);
  if (!process.stdout.write(Buffer.concat([header, label, strip.data]))) await once(process.stdout, "drain");
}

const [corpus, cache, seed, moreFraktur] = process.argv.slice(2);
const random = new Random(Number(seed));
const lines = await loadScannedLines(corpus, cache);
const heldOut = lines.filter(isHeldOut);
const training = balance(lines.filter((line) => !isHeldOut(line)));
const fraktur = training.filter((line) => line.name.includes("fraktur"));
const prose = new Prose(corpus);
const faces = new FaceLibrary();
console.error(`${lines.length} scanned lines, ${faces.files.length} faces`);

console.log(JSON.stringify({ alphabet: ALPHABET, strip: STRIP, heldOut: heldOut.length }));
for (const line of heldOut) await send(plainExample(line), true);
for (;;) {
  const isFraktur = random.chance(Number(moreFraktur ?? 0));
  const scanned = random.chance(isFraktur ? SCANNED_FRAKTUR_SHARE : SCANNED_SHARE);
  const example = scanned
    ? variedExample(random.pick(isFraktur ? fraktur : training), random, isFraktur ? NARROW : 1)
    : renderedExample(prose, faces, random, isFraktur ? "fraktur" : undefined);
  await send(example, scanned);
}
