/** Gathers running text in each language, with some works kept out to test on. */
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { foldText } from "#core/recognise/alphabet";
import { PREPARED, writeText } from "./folder.ts";
import { earlyLatin, monotonic, oldRussian } from "./respell.ts";

/** Characters of each language, taken evenly from its works. */
const AMOUNT = 3_000_000;
const WORDS = 60_000;
/** One work in this many is kept out. */
const KEPT_OUT = 12;

const NOVELS = { pt: "por", pl: "pol", cs: "cze", hu: "hun", ro: "rom", sl: "slv", sv: "swe", uk: "ukr", sr: "srp" };
const TREEBANKS = { tr: "Turkish-BOUN", nl: "Dutch-Alpino", fi: "Finnish-TDT", da: "Danish-DDT" };
/** Debian's spelling dictionaries, for languages with little running text or none. */
const DICTIONARIES = "bg_BG ca da_DK el_GR hr_HR is_IS lt_LT lv_LV nl sk_SK tr_TR".split(" ");
/** The commonest words of modern Greek, which Byzantine text and a dictionary say nothing of. */
const DEMOTIC = `και και και και το το το να να να του του η η της της την την με με που που από από για για τα τα των των ο ο στο στην στη
  σε τον οι δεν θα είναι ότι τη τις τους στα στον στις ένα μια αλλά μας μου σας αυτό αυτή έχει ήταν όπως κατά μετά όταν πολύ ή αν`;

function filesIn(folder: string, pattern: RegExp): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8"));
}

function teiText(xml: string): string {
  return xml
    .slice(xml.indexOf("<body"))
    .replace(/<\/?(p|l|head|div)\b[^>]*>/g, " ")
    .replace(/<[^>]*>|&\w+;|\u00ad/g, "");
}

function dictionaryWords(name: string): string[] {
  const path = `/usr/share/hunspell/${name}`;
  const encoding = /^SET (\S+)/m.exec(readFileSync(`${path}.aff`, "latin1"))?.[1].replace("ISO8", "ISO-8");
  const words = new TextDecoder(encoding).decode(readFileSync(`${path}.dic`)).match(/^\p{L}{2,14}(?=[/\s])/gmu) ?? [];
  // A stride that is prime takes words from all over the list, in no order.
  return Array.from({ length: Math.min(WORDS, words.length) }, (_, i) => words[(i * 104_729) % words.length]);
}

const mostlyIn = (letters: RegExp) => (work: string) => (work.slice(0, 9000).match(letters)?.length ?? 0) > 4500;
const inParts = (text: string): string[] => text.match(new RegExp(`[^]{1,${Math.ceil(text.length / 24)}}`, "g")) ?? [];

function* languages(corpus: string, clones: string): Generator<[string, string[]]> {
  for (const code of ["en", "fr", "de", "es", "it"]) {
    yield [code, inParts(gunzipSync(readFileSync(join(corpus, "text", `${code}.txt.gz`))).toString())];
  }
  for (const [code, name] of Object.entries(NOVELS)) {
    const works = filesIn(join(clones, `ELTeC-${name}/level1`), /\.xml$/).map(teiText);
    if (code === "ro") yield [code, works.map((work) => work.replace(/[şţŞŢ]/g, (c) => "șțȘȚ"["şţŞŢ".indexOf(c)]))];
    else yield [code, code === "sr" ? works.filter(mostlyIn(/\p{sc=Cyrl}/gu)) : works];
  }
  for (const [code, name] of Object.entries(TREEBANKS)) {
    const sentences = filesIn(join(clones, `UD_${name}`), /-(dev|test)\.conllu$/)
      .join("")
      .match(/(?<=^# text = ).*/gm);
    yield [code, inParts(sentences?.join(" ") ?? "")];
  }
  const latin = filesIn(join(clones, "lat_text_latin_library"), /(?<!^more)\.txt$/)
    .filter((work) => work.length > 40_000)
    .map((work) => work.slice(1000, -1000).replace(/\[\d+\]|^.*\bThe\b.*$/gm, ""));
  yield ["la", latin.map((work, i) => (i % 5 < 2 ? earlyLatin(work.slice(0, 20_000)) : work))];
  const russian = filesIn(join(clones, "RusLit"), /^(prose|publicism).*\.txt$/).filter(mostlyIn(/\p{sc=Cyrl}/gu));
  yield ["ru", russian];
  yield ["ru-old", russian.map((work) => oldRussian(work.slice(-24_000)))];
  const greek = filesIn(join(clones, "Patrologia-Graeca"), /_text\.txt$/).map((work) =>
    work
      .slice(0, 400_000)
      .replace(/^\$.*$/gm, "")
      .replace(/[A-Za-z]+/g, ""),
  );
  yield ["grc", greek];
  const common = DEMOTIC.split(/\s+/);
  const modern = dictionaryWords("el_GR").map((word, i) => `${common[(i * 37) % common.length]} ${word}`);
  yield ["el", [...greek.map((work) => monotonic(work.slice(-25_000))), ...inParts(modern.join(" "))]];
}

function excerpts(works: string[], amount: number): string {
  const share = Math.ceil(amount / works.length);
  const middle = (work: string): string => work.substr(Math.max(0, (work.length - share) >> 1), share);
  return foldText(
    works
      .map(middle)
      .join(" ")
      .replace(/_/g, "")
      .replace(/--/g, "—")
      .replace(/[\p{Cf}\ufffd]/gu, ""),
  );
}

export function prepareTexts(corpus: string, clones: string): void {
  mkdirSync(join(PREPARED, "text"), { recursive: true });
  for (const [code, works] of languages(corpus, clones)) {
    const isKeptOut = (_: string, i: number): boolean => i % KEPT_OUT === KEPT_OUT >> 1;
    const text = excerpts(
      works.filter((work, i) => !isKeptOut(work, i)),
      code === "en" ? 2 * AMOUNT : AMOUNT,
    );
    writeText(`text/${code}`, text);
    writeText(`text/${code}.unseen`, excerpts(works.filter(isKeptOut), AMOUNT / 50));
    console.log(`${code}: ${text.length} characters of ${works.length} works`);
  }
  for (const name of DICTIONARIES) writeText(`text/${name.slice(0, 2)}.words`, dictionaryWords(name).join(" "));
}
