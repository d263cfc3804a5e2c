/** Labelled glyphs from lines and their text, with no model to start from. */

import { grouped, shuffled } from "../../numeric/choose.ts";
import type { Random } from "../../numeric/random.ts";
import { columnTotals, type Ink } from "../../recognise/glyphs/binarise.ts";
import { cutAtPitch, cutFinely, inkedRuns, intoWords, type Piece } from "../../recognise/glyphs/boundaries.ts";
import { type Cell, cellOf } from "../../recognise/glyphs/cells/cell.ts";
import { cellScorer, learnTemplates } from "../../recognise/glyphs/cells/templates.ts";
import { alignJoins, joinsOf } from "../../recognise/glyphs/lattice.ts";
import { BAND, type Preparation, prepareLine } from "../../recognise/glyphs/prepare.ts";
import type { KnownLine } from "../evaluate/lines.ts";

export interface Sample {
  /** A space for ink that is not one whole character. */
  label: string;
  ink: Ink;
  piece: Piece;
}

interface Band {
  ink: Ink;
  words: string[];
}

const ROUNDS = 2;
const TEMPLATES = 4;
/** Glyphs kept of each character, and of junk. */
const MOST_SAMPLES = 1500;
const MOST_JUNK = 8000;
/** Nats below a piece's best class: a character with no template yet is given this, and none is given less than twice it. */
const UNKNOWN = 6;
/** Pixels. An alignment that puts a space in a narrower gap has slipped. */
const NARROWEST_SPACE = 0.15 * BAND.xHeight;

function labelled({ ink }: Band, text: string, pieces: Piece[]): Sample[] {
  return pieces.length === text.length ? pieces.map((piece, i) => ({ label: text[i], ink, piece })) : [];
}

/** The words that fall apart into exactly as many pieces as they have characters. */
function plainSamples(band: Band, { cutting }: Preparation): Sample[] {
  const totals = columnTotals(band.ink);
  const pieces = cutting === "pitch" ? cutAtPitch(totals) : inkedRuns(totals);
  const words = intoWords(pieces);
  if (words.length !== band.words.length) return labelled(band, band.words.join(""), pieces);
  return words.flatMap((word, i) => labelled(band, band.words[i], word));
}

/** Places each character by Viterbi. The other ways of cutting the line are junk. */
function alignedSamples(band: Band, alphabet: string, score: (cell: Cell) => Float32Array): Sample[] {
  const { ink, words } = band;
  const text = words.join("");
  const joins = joinsOf(cutFinely(columnTotals(ink)));
  const scores = joins.map((join) => score(cellOf(ink, join)));
  const best = scores.map((all) => Math.max(...all));
  const labels = [...text].map((character) => alphabet.indexOf(character));
  const shortfall = (place: number, join: number): number =>
    labels[place] < 0 ? UNKNOWN : best[join] - scores[join][labels[place]];
  const chosen = alignJoins(joins, text.length, (place, join) =>
    Math.exp(-Math.min(4 * UNKNOWN, shortfall(place, join))),
  );
  const samples: Sample[] = [];
  for (let i = 0, from = 0; i < words.length && chosen.length > 0; from += words[i++].length) {
    const pieces = chosen.slice(from, from + words[i].length);
    const apart = (at: number): boolean => !(chosen[at]?.left - chosen[at - 1]?.right < NARROWEST_SPACE);
    const misfits = pieces.filter((piece, k) => shortfall(from + k, joins.indexOf(piece)) > 2 * UNKNOWN).length;
    if (!apart(from) || !apart(from + pieces.length) || misfits > Math.ceil(pieces.length / 5)) continue;
    const inside = joins.filter((join) => join.from >= pieces[0].from && join.to <= pieces[pieces.length - 1].to);
    const junk = inside.filter((join) => !pieces.includes(join)).map((piece) => ({ label: " ", ink, piece }));
    samples.push(...labelled(band, words[i], pieces), ...junk);
  }
  return samples;
}

/** By character, in the order of their codes, so that junk comes first. */
function byLabel(samples: Sample[], random: Random): Map<string, Sample[]> {
  const groups = [...grouped(shuffled(samples, random), (sample) => sample.label)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(groups.map(([label, own]) => [label, own.slice(0, label === " " ? MOST_JUNK : MOST_SAMPLES)]));
}

export interface Harvest {
  /** The first character is the space, whose samples are junk. Empty when no glyph could be labelled. */
  samples: Map<string, Sample[]>;
  preparation: Preparation;
}

/** Starts from the words whose letters stand apart, and aligns the rest with templates learnt from those. */
export function harvestGlyphs(
  lines: KnownLine[],
  preparation: Preparation,
  random: Random,
  progress: (share: number) => void = () => {},
): Harvest {
  const bands = lines.map(({ image, path, text }) => ({
    ink: prepareLine(image, path, preparation),
    words: text.split(" "),
  }));
  let samples = byLabel(
    bands.flatMap((band) => plainSamples(band, preparation)),
    random,
  );
  for (let round = 0; round < ROUNDS && samples.size > 0 && preparation.cutting !== "pitch"; round++) {
    const known = [...samples].filter(([label]) => label !== " ");
    const cells = known.map(([, own]) => own.map(({ ink, piece }) => cellOf(ink, piece)));
    const score = cellScorer(
      cells.flatMap((own, label) => learnTemplates(label, own, TEMPLATES, random)),
      known.length,
    );
    const alphabet = known.map(([label]) => label).join("");
    const aligned = bands.flatMap((band, i) => {
      progress((round + i / bands.length) / ROUNDS);
      return alignedSamples(band, alphabet, score);
    });
    samples = new Map([...samples, ...byLabel(aligned, random)]);
  }
  // Print that never has to be cut shows no junk, and then any glyph stands for it.
  const junk = samples.get(" ") ?? [...samples.values()].flat();
  return {
    preparation,
    samples: byLabel(
      [...junk.map((s) => ({ ...s, label: " " })), ...[...samples.values()].flat().filter((s) => s.label !== " ")],
      random,
    ),
  };
}
