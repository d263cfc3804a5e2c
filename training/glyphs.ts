/** Trains the shipped `slices` and `cells` on scanned and rendered lines: `glyphs.ts MODELS [literal]`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { learnGlyphs } from "#core/learn/adapt/glyph-models";
import type { KnownLine } from "#core/learn/evaluate/lines";
import { PageComposer } from "#core/learn/render/page";
import { shuffled } from "#core/numeric/choose";
import { Random } from "#core/numeric/random";
import { foldText } from "#core/recognise/alphabet";
import { FaceLibrary } from "./lines/faces.ts";
import { LANGUAGES, Prose } from "./lines/prose.ts";
import { randomImpression } from "./lines/rendered.ts";
import { isHeldOut, loadScannedLines } from "./lines/scanned.ts";

const [SCANNED, RENDERED] = [3000, 2500];
const [WIDTH, HEIGHT, BASELINE, X_HEIGHT] = [1400, 64, 44, 22];
/** Characters of prose in each language, for the letter pairs and the dictionary. */
const PROSE = 600_000;
/** One model for each character serves all faces, so a rare character would only take the place of a common one. */
const WRITTEN = /^[ -"$-)+-;?A-Z[\]a-zàâäçéèêëîïôöùûüßáíñóúìòÉÄÖÜ«»„—*]+$/;

const [models, features] = process.argv.slice(2);
const random = new Random(1);
const [prose, faces] = [new Prose(), new FaceLibrary()];

function renderedLine(): KnownLine {
  const { face } = faces.pick(random);
  const words = prose.line(random, random.pick(LANGUAGES), 36, 0.2).map(foldText);
  const text = words.filter((word) => WRITTEN.test(word) && [...word].every((c) => face.has(c))).join(" ");
  const page = new PageComposer(WIDTH, HEIGHT, random);
  const right = page.line(text, 20, BASELINE, { face, xHeight: X_HEIGHT, tracking: random.between(0, 0.1) });
  const [xHeight, shift] = [X_HEIGHT * Math.exp(random.normal(0.04)), random.normal(0.6)];
  const path = { left: 4, right: right + 16, xHeight, baseline: () => BASELINE + shift };
  return { name: "rendered", text: right < WIDTH ? text : "", image: page.finish(randomImpression(random)), path };
}

const scanned = shuffled(await loadScannedLines(), random)
  .filter((line) => !isHeldOut(line) && WRITTEN.test(line.text))
  .slice(0, SCANNED)
  .map(({ left, right, xHeight, baseline, ...line }) => ({
    ...line,
    path: { left: left - xHeight, right: right + xHeight, xHeight, baseline: () => baseline },
  }));
const lines = [...scanned, ...Array.from({ length: RENDERED }, renderedLine)].filter((line) => line.text !== "");
const text = LANGUAGES.flatMap((language) =>
  prose
    .source(language)
    .text.slice(0, PROSE)
    .split(/(?<=[.!?]) /),
);

const lesson = { lines, text: [...text, ...lines.map((line) => line.text)], random, progress: () => {} };
const learnt =
  features === "literal" ? learnGlyphs(lesson, ["slices"], { features }) : learnGlyphs(lesson, ["slices", "cells"], {});
for (const [name, bytes] of Object.entries(learnt?.parts ?? {})) writeFileSync(join(models, name), bytes);
console.log(`${lines.length} lines; characters: ${learnt?.added}`);
