/** Renders the pages in samples/, each with its text: `npx tsx test/pages/write-samples.ts`. */
import { writeFileSync } from "node:fs";
import sharp from "sharp";
import { PageComposer } from "#core/learn/render/page";
import { ENGLISH, FRENCH, fraktur, GERMAN, ITALIAN, italic, roman, SPANISH, typewriter } from "./type-case.ts";

async function write(name: string, width: number, height: number, set: (page: PageComposer) => void): Promise<void> {
  const page = new PageComposer(width, height);
  set(page);
  const image = sharp(page.finish().data, { raw: { width, height, channels: 1 } });
  await image.withDensity(300).png({ palette: true, colours: 16 }).toFile(`samples/${name}.png`);
  writeFileSync(`samples/${name}.gt.txt`, `${page.text}\n`);
}

await write("book", 1400, 1500, (page) => {
  const style = { face: roman, xHeight: 18 };
  page.line("THE NORTH PIER", 700, 150, { face: roman, xHeight: 26, tracking: 0.1 }, true);
  ENGLISH.reduce((top, text) => page.paragraph(text, { left: 140, right: 1260, top, bottom: 1400 }, style, 3), 220);
  page.line("27", 700, 1400, style, true);
});

await write("columns", 1800, 1000, (page) => {
  page.line("Nouvelles des deux rives", 900, 140, { face: roman, xHeight: 40 }, true);
  page.rule({ left: 100, right: 1700, top: 190, bottom: 194 });
  const [left, right] = [100, 925].map((x) => ({ left: x, right: x + 775, top: 230, bottom: 960 }));
  const style = { face: roman, xHeight: 16 };
  page.paragraph(ITALIAN, { ...left, top: page.paragraph(FRENCH, left, style, 2) }, { ...style, face: italic }, 2);
  page.paragraph(ENGLISH[0], { ...right, top: page.paragraph(SPANISH, right, style, 2) }, style, 2);
});

await write("fraktur", 1300, 700, (page) => {
  page.line("Aus der Gemeinde", 650, 130, { face: fraktur, xHeight: 38 }, true);
  page.paragraph(
    GERMAN,
    { left: 130, right: 1170, top: 190, bottom: 680 },
    { face: fraktur, xHeight: 23, leading: 2.5 },
    2,
  );
});

await write("typescript", 1500, 900, (page) => {
  const style = { face: typewriter, xHeight: 18, leading: 3.2, ragged: true };
  page.wear = { shift: 0.5, ink: 0.08 };
  page.line("14 March 1931", 1050, 120, style);
  ENGLISH.slice(2).reduce(
    (top, text) => page.paragraph(text, { left: 140, right: 1380, top, bottom: 880 }, style, 6) + 30,
    190,
  );
});
