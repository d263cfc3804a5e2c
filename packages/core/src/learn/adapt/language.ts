/** Blends a user's text into a stored language. */
import type { Models } from "../../models/load.ts";
import { bestOf } from "../../numeric/choose.ts";
import { namedLanguage, shortlist } from "../../recognise/language/language.ts";
import { COST_STEP, Ngram, ngramSymbol, storeNgram } from "../../recognise/language/ngram.ts";
import { scriptOf, wordsIn } from "../../recognise/language/scripts.ts";
import type { RecogniserEntry } from "../../recognise/line-recogniser.ts";
import { trainDictionary, trainNgram } from "../train/ngram.ts";
import type { Parts } from "./hybrid.ts";

/** About this many of the commonest sequences are kept in an n-gram. */
export const SEQUENCES = 170_000;
const SHORT_SEQUENCES = 2500;
/** The shares that the user's own n-gram may have in the blend. */
const SHARES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/** Characters of the text on which the share is chosen. */
const SAMPLE = 100_000;

/** A stored n-gram, asked by context. */
function source(bytes: Uint8Array): {
  children: (node: number) => [symbol: number, node: number][];
  chance: (context: number, symbol: number) => number;
  after: (context: number, symbol: number) => number;
} {
  const ngram = new Ngram(bytes);
  return {
    children: (node) => ngram.children(node),
    chance: (context, wanted) => Math.exp(-COST_STEP * ngram.cost(context, wanted)),
    after(context, wanted) {
      ngram.cost(context, wanted);
      return ngram.context;
    },
  };
}

interface Node {
  symbol: number;
  suffix: number;
  chance: number;
  /** In each source: the node for this very sequence, if it has one, and the context that the sequence leaves it in. */
  own: (number | undefined)[];
  contexts: number[];
  children?: Map<number, number>;
}

/** One back-off n-gram that lists the sequences of both, each with its interpolated chance. `share` is the second's. */
export function blendNgrams(first: Uint8Array, second: Uint8Array, share: number): Uint8Array {
  const [a, b] = [first, second].map(source);
  const blended = ({ contexts }: Node, symbol: number): number =>
    (1 - share) * a.chance(contexts[0], symbol) + share * b.chance(contexts[1], symbol);
  const nodes: Node[] = [{ symbol: 0, suffix: 0, chance: 0, own: [0, 0], contexts: [0, 0] }];
  // No text holds U+FFFF, so it stands for a symbol never seen.
  nodes[0].chance = blended(nodes[0], 0xffff);
  const [firstChildren, backoffs]: number[][] = [[], []];
  for (const [index, node] of nodes.entries()) {
    const listed = [a, b].map(({ children }, i) => new Map(node.own[i] === undefined ? [] : children(node.own[i])));
    const shorter = nodes[node.suffix];
    let [rest, restOfShorter] = [1, 1];
    firstChildren.push(nodes.length);
    for (const symbol of [...new Set(listed.flatMap((map) => [...map.keys()]))].sort((x, y) => x - y)) {
      const suffix = index === 0 ? 0 : (shorter.children?.get(symbol) ?? 0);
      const chance = blended(node, symbol);
      rest -= chance;
      restOfShorter -= nodes[suffix].chance;
      node.children = (node.children ?? new Map()).set(symbol, nodes.length);
      const contexts = [a.after(node.contexts[0], symbol), b.after(node.contexts[1], symbol)];
      nodes.push({ symbol, suffix, chance, own: listed.map((map) => map.get(symbol)), contexts });
    }
    // Stored chances are rounded, so a small remainder is mostly rounding. Each source's own price is surer then.
    const byPrices = blended(node, 0xffff) / blended(shorter, 0xffff);
    backoffs.push(Math.min(rest, restOfShorter) > 0.2 ? rest / restOfShorter : byPrices);
  }
  return storeNgram(
    nodes.map(({ symbol, suffix, chance }, i) => ({
      firstChild: firstChildren[i],
      suffix,
      symbol,
      chance,
      backoff: backoffs[i],
    })),
  );
}

/** The share under which a fifth of the lines are likeliest, when the n-gram is learnt from the rest. */
function bestShare(base: Uint8Array, lines: string[]): number {
  const cut = Math.ceil(0.8 * lines.length);
  const sample = [...lines.slice(cut).join(" ").slice(0, SAMPLE)].map(ngramSymbol);
  const [usual, own] = [base, trainNgram(lines.slice(0, cut).join(" "), SEQUENCES)].map((bytes) => {
    const ngram = new Ngram(bytes);
    return sample.map((symbol) => Math.exp(-COST_STEP * ngram.cost(ngram.context, symbol)));
  });
  return bestOf(SHARES, (share) =>
    own.reduce((total, p, i) => total + Math.log(share * p + (1 - share) * usual[i]), 0),
  );
}

export function adaptNgram(base: Uint8Array, lines: string[]): Uint8Array {
  return blendNgrams(base, trainNgram(lines.join(" "), SEQUENCES), bestShare(base, lines));
}

/** Adds the lines' words to a dictionary. A word broken at the end of a line is left out. */
export function adaptDictionary(base: Uint8Array, lines: string[]): Uint8Array {
  const added = trainDictionary(lines.map((line) => line.replace(/\p{L}+-$/u, "")).join(" "), 1);
  const hashes = [base, added].flatMap((bytes) => [
    ...new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4),
  ]);
  return new Uint8Array(Uint32Array.from(new Set(hashes)).sort().buffer);
}

/** Teaches the language asked for, or the one that fits the text best. A new one starts from the best fit. */
export function learnLanguage(models: Models, text: string[], asked?: string): { parts: Parts; language: string } {
  const whole = text.join(" ").slice(0, SAMPLE);
  const script = scriptOf(whole) ?? "Latn";
  const sample = wordsIn(whole, script);
  const kin = models.languages.filter((known) => known.script === script);
  const base =
    namedLanguage(asked, text.slice(0, 50), models.languages) ??
    bestOf(shortlist(sample, kin.length > 0 ? kin : models.languages), ({ ngram }) => -ngram.meanCost(sample));
  const code = asked === undefined || asked === base.tag ? base.code : asked;
  const parts: Parts = {
    [`${code}.ngram`]: adaptNgram(models.part(`${base.code}.ngram`), text),
    [`${code}.words`]: adaptDictionary(models.part(`${base.code}.words`), text),
  };
  // A new language has no short n-gram, so it is tried on every page.
  if (code === base.code && base.short) {
    parts[`${code}-short.ngram`] = blendNgrams(
      models.part(`${code}-short.ngram`),
      trainNgram(sample, SHORT_SEQUENCES),
      0.5,
    );
  }
  if (code !== base.code && models.has("languages.json")) {
    const listed = JSON.parse(models.part("languages.json").toString());
    parts["languages.json"] = JSON.stringify({ ...listed, [code]: { tag: code, script, nativeCost: base.nativeCost } });
  }
  if (models.has("recognisers.json")) {
    const entries: Record<string, RecogniserEntry> = JSON.parse(models.part("recognisers.json").toString());
    const lacking = Object.values(entries).filter(
      ({ languages }) => script === "Latn" && languages && !languages.includes(code),
    );
    for (const { languages } of lacking) languages?.push(code);
    if (lacking.length > 0) parts["recognisers.json"] = JSON.stringify(entries);
  }
  return { parts, language: code };
}
