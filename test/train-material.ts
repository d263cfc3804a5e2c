/** Rendered lines and pages with their transcriptions. The pages' text is not in the lines. */

import sharp from "sharp";
import { packagedFace, TEXT } from "#core/learn/evaluate/experiments/material";
import { PageComposer } from "#core/learn/render/page";
import { ENGLISH } from "./pages/type-case.ts";

const face = packagedFace("libre-baskerville");
/** The face has no long s, so a section mark is printed for it. */
export const OLD_STYLE = {
  face,
  spell: (text) => text.replace(/s(?=[a-z])/g, "ſ"),
  print: (text) => text.replaceAll("ſ", "§"),
};
export const TYPED = { face: packagedFace("courier-prime"), spell: (text) => text, print: (text) => text };
type Style = typeof TYPED;

function png(page: PageComposer) {
  const { data, width, height } = page.finish();
  return sharp(data, { raw: { width, height, channels: 1 } })
    .withDensity(300)
    .png()
    .toBuffer();
}

export async function lineImage(name: string, { face, print }: Style, text: string) {
  const page = new PageComposer(24 * text.length, 48);
  page.line(print(text), 12, 33, { face, xHeight: 16 });
  return { [`${name}.png`]: await png(page), [`${name}.gt.txt`]: `${text}\n` };
}

export async function lineImages(folder: string, style: Style, count: number) {
  const lines = (style.spell(TEXT).match(/\S.{28,42}(?=\s)/g) ?? []).slice(0, count);
  const files = lines.map((line, i) => lineImage(`${folder}/${String(i).padStart(2, "0")}`, style, line));
  return Object.assign({}, ...(await Promise.all(files)));
}

export async function pageImage(name: string, { face, spell, print }: Style) {
  const page = new PageComposer(1200, 640);
  const text = print(spell(ENGLISH.slice(0, 2).join(" ")));
  page.paragraph(text, { left: 60, right: 1140, top: 40, bottom: 620 }, { face, xHeight: 16, ragged: true });
  return { [`${name}.png`]: await png(page), [`${name}.gt.txt`]: page.text.replaceAll("§", "ſ") };
}
