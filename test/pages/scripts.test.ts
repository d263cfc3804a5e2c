import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { Face } from "#core/learn/render/face";
import { PageComposer } from "#core/learn/render/page";
import { scriptsIn } from "#core/recognise/language/scripts";
import { errorRate, flow, read, textOf } from "./harness.ts";
import { ENGLISH, FRENCH } from "./type-case.ts";

const face = new Face(readFileSync(createRequire(import.meta.url).resolve("dejavu-fonts-ttf/ttf/DejaVuSerif.ttf")));

const RUSSIAN =
  "Совет собрался рано утром, чтобы осмотреть старый мост, который сильно пострадал от последнего наводнения. После долгого спора было решено начать работы весной, а расходы разделить между двумя селами.";
const GREEK =
  "Οἱ δὲ πολῖται συνῆλθον εἰς τὴν ἀγορὰν περὶ τῆς γεφύρας, ἣν ὁ ποταμὸς ἔλυσεν. Καὶ μετὰ πολλοὺς λόγους ἔδοξεν αὐτοῖς τὸ ἔργον ποιεῖν, τὴν δὲ δαπάνην κοινὴν εἶναι τῶν δύο πόλεων.";

async function readParagraphs(texts: string[], language?: string) {
  const page = new PageComposer(1000, 80 + 170 * texts.length);
  flow(page, texts, 60, 940, 40, { face, xHeight: 13 });
  return { truth: page.text, result: await read(page.finish(), { language }) };
}

test.each([
  ["ru", "Cyrl", RUSSIAN],
  [
    "ru",
    "Cyrl",
    "Совѣтъ собрался рано утромъ, чтобы осмотрѣть старый мостъ, который сильно пострадалъ отъ послѣдняго наводненія. Послѣ долгаго спора было рѣшено начать работы весною.",
  ],
  [
    "uk",
    "Cyrl",
    "Рада зібралася вранці, щоб оглянути старий міст, який дуже постраждав від останньої повені. Після довгої суперечки вирішили, що роботу почнуть навесні, а гроші є в обох громадах.",
  ],
  [
    "sr",
    "Cyrl",
    "Веће се састало рано ујутру да прегледа стари мост, који је последња поплава јако оштетила. После дуге расправе људи су решили да ће радови почети у пролеће.",
  ],
  ["grc", "Grek", GREEK],
  [
    "pl",
    "Latn",
    "Rada zebrała się wczesnym rankiem, żeby obejrzeć stary most, który bardzo ucierpiał podczas ostatniej powodzi. Po długim sporze postanowiono, że roboty zaczną się na wiosnę.",
  ],
  [
    "tr",
    "Latn",
    "Meclis, son taşkında çok zarar gören eski köprüyü incelemek için sabah erkenden toplandı. Uzun bir tartışmadan sonra işlerin baharda başlamasına karar verildi. İki köy masrafı paylaşacak.",
  ],
  [
    "la",
    "Latn",
    "Senatus prima luce convenit, ut de vetere ponte consuleret, quem flumen nuper everterat. Post multas sententias placuit opus vere proximo incipi, et sumptum inter duas civitates dividi.",
  ],
])("%s in %s is read with no hint", async (language, script, text) => {
  const { truth, result } = await readParagraphs([text]);
  expect(errorRate(truth, result)).toBeLessThan(0.04);
  expect(result.language).toBe(language);
  expect(result.lines[0]).toMatchObject({ script, language });
});

test("the language changes between blocks, and no word mixes scripts", async () => {
  const { truth, result } = await readParagraphs([ENGLISH[0], RUSSIAN, FRENCH, GREEK, ENGLISH[1]]);
  expect(errorRate(truth, result)).toBeLessThan(0.015);
  const languageOf = (words: string) => result.lines.find(({ text }) => text.includes(words))?.language;
  expect(["harbour", "собрался", "conseil", "συνῆλθον"].map(languageOf)).toEqual(["en", "ru", "fr", "grc"]);
  const words = textOf(result).match(/\p{L}+/gu);
  expect(words.filter((word) => scriptsIn(word).length > 1)).toEqual([]);
});

test("a language that was named holds for every line in its script", async () => {
  const { result } = await readParagraphs([ENGLISH[0], FRENCH], "en");
  expect(new Set(result.lines.map((line) => line.language))).toEqual(new Set(["en"]));
});

test("scripts mix within a line", async () => {
  const { result } = await readParagraphs([`${ENGLISH[3]} He wrote λόγος for a word, and a copy had слово there.`]);
  expect(textOf(result).replace(/\n/g, " ")).toContain("He wrote λόγος for a word, and a copy had слово there.");
});

test("figures, signs and addresses are read as they stand", async () => {
  const facts = ["€250", "-3.6", "92⅜", "35‰", "1846³", "µg", "XVIII", "KX47-93B", "box_12@example.org"];
  const sentence = `The fee was ${facts.join(" and then it was ").replace("-3", "−3")} in the end.`;
  const { result } = await readParagraphs([ENGLISH[0], sentence]);
  expect(textOf(result).split(/\s/)).toEqual(expect.arrayContaining(facts));
});
