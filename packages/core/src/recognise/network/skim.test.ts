import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type GreyImage, greyImage } from "../../image/grey.ts";
import { trainNgram } from "../../learn/train/ngram.ts";
import { Random } from "../../numeric/random.ts";
import { Ngram } from "../language/ngram.ts";
import { Doubts } from "./doubt.ts";
import { framesWith } from "./frames.test-support.ts";
import { bestAt, type Frames } from "./frames.ts";
import { withSkimmer } from "./skim.ts";

/** The two networks number their classes differently. _ is the blank, and ? any rare character. */
const ALPHABET = "_ðtoehca ";
const SKIMMED = "_ acehot?";
const COMMON = SKIMMED.slice(1, -1);

/** A frame for each entry: one character, or one and its rival. */
const framesOf = (entries: Iterable<string>, classes: string, rival = 0.3) =>
  framesWith(
    [...entries].map(([best, other]) =>
      [...classes].map((c) => (c === best ? (other ? 1 - rival : 1) : c === other ? rival : 0)),
    ),
  );
const spelt = (path: string) =>
  path
    .replace(/(.)\1+/g, "$1")
    .replaceAll("_", "")
    .replace(/ +/g, " ")
    .trim();
const textOf = (frames: Frames) =>
  spelt(Array.from({ length: frames.count }, (_, frame) => ALPHABET[bestAt(frames, frame)]).join(""));

describe("doubt", () => {
  const doubts = new Doubts(COMMON);
  const hasDoubt = (entries: string[], rival?: number, ngram?: Ngram) =>
    entries.some((_, frame) => doubts.isDoubtful(framesOf(entries, SKIMMED, rival), frame, ngram));

  it("is found wherever a rival would spell another text", () => {
    const entry = fc.constantFrom(..."__ ac");
    const property = fc.property(fc.array(entry, { minLength: 1, maxLength: 6 }), fc.nat(), entry, (path, n, rival) => {
      const at = n % path.length;
      fc.pre(spelt(path.with(at, rival).join("")) !== spelt(path.join("")));
      expect(hasDoubt(path.with(at, path[at] + rival))).toBe(true);
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });

  it.each([
    ["a letter that may begin a frame sooner", "_ _a a _"],
    ["a letter that may end a frame sooner", "_ a a_ c"],
    ["a letter shared between two frames", "_ a_ _a _"],
    ["a space that may be given twice", "a + _ _+ c"],
    ["a space at the line's end", "a _ _+"],
  ])("is not raised by %s", (_, entries) => {
    expect(hasDoubt(entries.split(" ").map((entry) => entry.replace("+", " ")))).toBe(false);
  });

  it("is raised by a rare character, however sure", () => {
    expect(hasDoubt([..."a_?_c"])).toBe(true);
  });

  it("is borne in likely text and not in unlikely text", () => {
    const ngram = new Ngram(trainNgram("the cat ate the oat ".repeat(20), 1000));
    expect(hasDoubt([..."th", "ec", ..." cat"], 0.03, ngram)).toBe(false);
    expect(hasDoubt([..."th", "ce", ..." cat"], 0.03, ngram)).toBe(true);
  });
});

describe("reading behind the skimmer", () => {
  /** The full network reads a class from each frame's last pixel, so it is right about whatever it is shown. */
  async function read(truth: string, skimmed: string[]) {
    const strip = greyImage(4 * truth.length, 32);
    for (const [frame, c] of [...truth].entries()) strip.data[31 * strip.width + 4 * frame + 3] = ALPHABET.indexOf(c);
    let shown = 0;
    const network = async ({ data, width }: GreyImage) => {
      shown += width / 4;
      const path = Array.from({ length: width / 4 }, (_, frame) => ALPHABET[data[31 * width + 4 * frame + 3]]);
      return framesOf(path, ALPHABET);
    };
    const frames = await withSkimmer(network, ALPHABET.slice(1), async () => framesOf(skimmed, SKIMMED), COMMON)(strip);
    return { text: textOf(frames), share: shown / truth.length };
  }

  it("gives the full network's text from part of the line, though the two place characters apart", async () => {
    const shares: number[] = [];
    const property = fc.asyncProperty(fc.integer(), async (seed) => {
      const random = new Random(seed);
      let truth = "";
      const skimmed: string[] = [];
      for (let count = random.integer(1, 60); count > 0; count--) {
        const c = random.chance(0.02) ? "ð" : random.pick([...COMMON]);
        const seen = c === "ð" ? "?" : random.chance(0.04) ? random.pick([..."_aceh"].filter((x) => x !== c)) + c : c;
        const room = c === " " ? random.integer(2, 12) : 2;
        const place = (entry: string) => [...Array(room + 1).fill("_")].with(random.integer(0, room - 1), entry);
        truth += place(c).join("");
        skimmed.push(...place(seen));
      }
      const { text, share } = await read(truth, skimmed);
      shares.push(share);
      expect(text).toBe(spelt(truth));
    });
    await fc.assert(property, { seed: 8, numRuns: 300 });
    expect(shares.reduce((a, b) => a + b) / shares.length).toBeLessThan(0.5);
  });

  it("spares the full network a line with no doubt", async () => {
    expect(await read("t_h_e_", [..."t_h_e_"])).toEqual({ text: "the", share: 0 });
  });

  it("has the whole line read when the networks agree on nothing around a doubt", async () => {
    const { text } = await read("a__".repeat(30), [..."c__".repeat(30)].with(45, "ce"));
    expect(text).toBe("a".repeat(30));
  });
});
