/**
 * Writes finished strips to standard output for train.py: `stream.ts SEED`.
 *
 * First a line of JSON, then the held-out lines, then training lines without end. Each is its width and
 * text length (two uint16), 1 if scanned or 0 if rendered (uint16), the UTF-8 text, and the pixels.
 */
import { once } from "node:events";
import { Random } from "#core/numeric/random";
import { ALPHABET } from "#core/recognise/alphabet";
import { shareLookAlikes } from "#core/recognise/language/scripts";
import { STRIP } from "#core/recognise/network/strip";
import type { Example } from "./example.ts";
import { FaceLibrary } from "./faces.ts";
import { Prose } from "./prose.ts";
import { renderedExample } from "./rendered.ts";
import { balance, isHeldOut, loadScannedLines, plainExample, setOf, variedExample } from "./scanned.ts";

const SCANNED_SHARE = 0.34;
/** A share of the lines that goes to Fraktur beyond its usual one: dense newspapers in it are what costs most to read. */
const MORE_FRAKTUR = 0.14;
/** Newspapers set Fraktur narrower than the scanned books do. */
const NARROW = 0.94;

async function send({ strip, text }: Example, scanned: boolean): Promise<void> {
  const label = Buffer.from(shareLookAlikes(text));
  const header = new Uint8Array(Uint16Array.of(strip.width, label.length, Number(scanned)).buffer);
  if (!process.stdout.write(Buffer.concat([header, label, strip.data]))) await once(process.stdout, "drain");
}

const lines = await loadScannedLines();
const heldOut = lines.filter(isHeldOut);
const training = balance(lines.filter((line) => !isHeldOut(line)));
const fraktur = training.filter((line) => line.name.includes("fraktur"));
const [prose, faces] = [new Prose(), new FaceLibrary()];

console.log(JSON.stringify({ alphabet: ALPHABET, strip: STRIP, heldOut: heldOut.length, sets: heldOut.map(setOf) }));
for (const line of heldOut) await send(plainExample(line), true);
// Each line has its own seed: long streams would otherwise run into one another on the generator's one cycle.
for (const seeds = new Random(Number(process.argv[2])); ; ) {
  const random = new Random(seeds.integer(0, 2 ** 32 - 1));
  const isFraktur = random.chance(MORE_FRAKTUR);
  const line = random.chance(isFraktur ? 2 * SCANNED_SHARE : SCANNED_SHARE)
    ? random.pick(isFraktur ? fraktur : training)
    : undefined;
  const example = line
    ? variedExample(line, random, line.name.includes("fraktur") ? NARROW : 1)
    : renderedExample(prose, faces, random, isFraktur ? "fraktur" : undefined);
  await send(example, line !== undefined);
}
