/**
 * Which of two readings of a page is likelier better, with no transcription. Only the words on which they differ
 * matter. Each is laid to one side or the other by Galley's confidence in it and by how like the language it is.
 */
import { distance } from "fastest-levenshtein";
import { bestOf, grouped, tally } from "../../numeric/choose.ts";
import { clamp, sum } from "../../numeric/statistics.ts";
import { foldText } from "../../recognise/alphabet.ts";
import { type Language, shortlist } from "../../recognise/language/language.ts";
import { scriptOf, wordsIn } from "../../recognise/language/scripts.ts";
import { comparableForm } from "./errors.ts";

export interface ComparedWord {
  text: string;
  /** The chance that it is right. Earlier OCR has none that can be trusted. */
  confidence?: number;
}

export interface Comparison {
  /** The share of letters and digits on which the readings agree, whatever the order of their words. */
  agreement: number;
  characters: number;
  earlierCharacters: number;
  /** The errors to be expected of each reading, in characters, among those on which they differ. */
  errors: number;
  earlierErrors: number;
}

interface Token {
  text: string;
  confidence: number;
  line: string;
  next?: Token;
}

/** Nats a character at which text is as likely to be debris as language. Prose costs about 2, and debris over 4.5. */
const EVEN_COST = 3.6;
const COST_SLOPE = 2.5;
/** The n-gram has had its say in Galley's confidence already, and knows no old spellings, so it is discounted. */
const NGRAM_WEIGHT = 0.25;
const CLEAR_NATS = 3;
/** Galley reads with this n-gram, so it wins this many times as many words as an equal reader would. */
const HOME_ADVANTAGE = 1.3;
const MOST_NATS = 10;
/** Debris often looks like a word that is shorter than this. */
const TELLING_LENGTH = 4;
/** A mark that only one reading has is more often a speck there than missed by the other. */
const STRAY_SHARE = 0.75;
/** Bounds the search for a word's counterpart on a page of many thousands. */
const MOST_RIVALS = 200;

const logistic = (x: number): number => 1 / (1 + Math.exp(-x));
const lengthOf = (tokens: Token[]): number => sum(tokens.map(({ text }) => text.length));

/** Runs of letters and digits, in small letters. Engines differ over small capitals, and marks are counted apart. */
function tokensOf(lines: ComparedWord[][]): Token[] {
  const tokens = lines.flatMap((words) => {
    const line = foldText(words.map(({ text }) => text).join(" "));
    return words.flatMap(({ text, confidence = 1 }): Token[] => {
      const parts =
        foldText(text.normalize("NFC"))
          .toLowerCase()
          .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
      return parts.map((part) => ({ text: part, confidence, line }));
    });
  });
  for (const [i, token] of tokens.entries()) token.next = tokens[i + 1];
  return tokens;
}

/** Removes each word that the other reading has in two pieces, as at a line's end, and the pieces with it. */
function settleSplits(words: Set<Token>, pieces: Set<Token>): void {
  const byText = grouped(words, ({ text }) => text);
  for (const first of pieces) {
    const whole = first.next && byText.get(first.text + first.next.text)?.pop();
    if (!whole) continue;
    words.delete(whole);
    pieces.delete(first);
    pieces.delete(first.next as Token);
  }
}

/** The tokens that the other reading lacks. Of several alike, the least confident are taken to be those. */
function unshared(tokens: Token[], others: Token[]): Token[] {
  const theirs = grouped(others, ({ text }) => text);
  return [...grouped(tokens, ({ text }) => text)].flatMap(([text, alike]) =>
    alike.sort((a, b) => b.confidence - a.confidence).slice(theirs.get(text)?.length ?? 0),
  );
}

/** Pairs off tokens that look like two readings of one word, the closest first. */
function counterparts(ours: Token[], theirs: Token[]): { our: Token; their: Token; edits: number }[] {
  const keysOf = ({ text }: Token): string[] =>
    text.length < 4
      ? [`<${text[0]}`, `${text.at(-1)}>`, `<${text.slice(0, 2)}`]
      : [`<${text.slice(0, 2)}`, `${text.slice(-2)}>`, text.slice(1, 4)];
  const index = grouped(
    theirs.flatMap((token) => keysOf(token).map((key) => ({ key, token }))),
    ({ key }) => key,
  );
  const near = ours.flatMap((our) =>
    keysOf(our)
      .flatMap((key) => index.get(key)?.slice(0, MOST_RIVALS) ?? [])
      .map(({ token: their }) => ({ our, their, edits: distance(our.text, their.text) }))
      .filter(({ their, edits }) => 2 * edits <= Math.max(our.text.length, their.text.length)),
  );
  const taken = new Set<Token>();
  return near
    .sort((a, b) => a.edits - b.edits)
    .filter(({ our, their }) => !taken.has(our) && !taken.has(their) && taken.add(our).add(their));
}

/** How many marks each reading has that the other lacks, once quotes and dashes are evened out. */
function surplusMarks(...readings: [ComparedWord[][], ComparedWord[][]]): number[] {
  const [ours, theirs] = readings.map((lines) => {
    const text = comparableForm(lines.map((words) => words.map(({ text }) => text).join(" ")).join("\n"));
    return new Map(tally(text.match(/[^\p{L}\p{M}\p{N}\s]/gu) ?? []));
  });
  const surplus = (a: Map<string, number>, b: Map<string, number>): number =>
    sum([...a].map(([mark, count]) => Math.max(0, count - (b.get(mark) ?? 0))));
  return [surplus(ours, theirs), surplus(theirs, ours)];
}

/** Costs by the likeliest language of each script on the page. A script that the model lacks has none. */
function costsOf(page: string, languages: Language[]): (text: string) => { nats: number; length: number } | undefined {
  const chosen = new Map<string, Language | undefined>();
  return (text) => {
    const script = scriptOf(text);
    if (!script) return undefined;
    if (!chosen.has(script)) {
      const sample = wordsIn(page, script).slice(0, 4000) || text;
      const finalists = shortlist(
        sample,
        languages.filter((language) => language.script === script),
      );
      chosen.set(script, finalists.length ? bestOf(finalists, ({ ngram }) => -ngram.meanCost(sample)) : undefined);
    }
    const language = chosen.get(script);
    return language && { nats: language.ngram.meanCost(` ${text} `) * (text.length + 2), length: text.length + 2 };
  };
}

export function compareReadings(
  lines: ComparedWord[][],
  earlierLines: ComparedWord[][],
  languages: Language[],
): Comparison {
  const [all, allEarlier] = [tokensOf(lines), tokensOf(earlierLines)];
  const disputed = [new Set(unshared(all, allEarlier)), new Set(unshared(allEarlier, all))];
  settleSplits(disputed[0], disputed[1]);
  settleSplits(disputed[1], disputed[0]);
  const [ours, theirs] = disputed.map((tokens) => [...tokens]);
  const costOf = costsOf([...all, ...allEarlier].map(({ text }) => text).join(" "), languages);
  const likenesses = new Map<string, number>();
  /** The chance that a text is writing that was read well, and not debris. */
  const likeness = (text: string): number => {
    if (!likenesses.has(text)) {
      const cost = costOf(text);
      // Figures say nothing either way, and an engine writes a script only if it was asked to read it.
      const blind = /\p{L}/u.test(text) ? 0.8 : 0.5;
      likenesses.set(text, cost ? logistic(COST_SLOPE * (EVEN_COST - cost.nats / cost.length)) : blind);
    }
    return likenesses.get(text) as number;
  };
  const isWriting = ({ text, line }: Token): number =>
    ((likeness(text) + likeness(line)) / 2) * Math.min(1, text.length / TELLING_LENGTH);

  const pairs = counterparts(ours, theirs).map((pair) => {
    const [ourCost, theirCost] = [costOf(pair.our.text), costOf(pair.their.text)];
    return { ...pair, nats: ourCost && theirCost ? theirCost.nats - ourCost.nats : 0 };
  });
  // The words that the n-gram can decide show which reading is the more careful, and so speak for the rest too.
  const wins = (sign: number): number => pairs.filter(({ nats }) => sign * nats > CLEAR_NATS).length + 0.5;
  const lead = Math.min(0, Math.log(wins(1) / wins(-1) / HOME_ADVANTAGE));

  // A word that Galley read rightly is disputed only if the earlier OCR erred. What Galley's own errors do not explain gives the rate of that.
  const ownErrors = sum(ours.map(({ confidence }) => 1 - confidence));
  const earlierRate = clamp((ours.length - ownErrors) / Math.max(1, all.length), 0.005, 1);
  const chanceRight = ({ confidence }: Token, nats = 0): number => {
    const prior = clamp(confidence, 0.001, 0.9999);
    // What is hard for one engine is hard for the other.
    const earlierErrs = Math.min(1, earlierRate + 1 - prior);
    return logistic(
      lead + Math.log((prior * earlierErrs) / (1 - prior)) + NGRAM_WEIGHT * clamp(nats, -MOST_NATS, MOST_NATS),
    );
  };

  let [errors, earlierErrors, differing, compared] = [0, 0, 0, lengthOf(all) - lengthOf(ours)];
  const blame = (characters: number, onUs: number, onThem: number): void => {
    errors += characters * onUs;
    earlierErrors += characters * onThem;
    differing += characters;
  };
  const paired = new Set<Token>();
  for (const { our, their, edits, nats } of pairs) {
    paired.add(our).add(their);
    const right = chanceRight(our, nats);
    // Where Galley is wrong, the earlier reading may be wrong too.
    blame(edits, 1 - right, right + (1 - right) * (1 - likeness(their.text)));
    compared += Math.max(our.text.length, their.text.length);
  }
  // A word in one reading alone is either debris there, or missed by the other.
  for (const token of ours.filter((each) => !paired.has(each))) {
    const real = Math.max(chanceRight(token), isWriting(token));
    blame(token.text.length, 1 - real, real);
    compared += token.text.length;
  }
  for (const token of theirs.filter((each) => !paired.has(each))) {
    blame(token.text.length, isWriting(token), 1 - isWriting(token));
    compared += token.text.length;
  }
  const agreement = compared ? 1 - differing / compared : 1;
  const [strays, earlierStrays] = surplusMarks(lines, earlierLines);
  const isSpeck = STRAY_SHARE * Math.exp(lead);
  errors += STRAY_SHARE * strays + (1 - isSpeck) * earlierStrays;
  earlierErrors += isSpeck * earlierStrays + (1 - STRAY_SHARE) * strays;
  return { agreement, characters: lengthOf(all), earlierCharacters: lengthOf(allEarlier), errors, earlierErrors };
}
