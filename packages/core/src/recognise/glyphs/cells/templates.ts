/** The emissions of `cells`: each pixel of a cell is inked or not, independently, with a template's chance. */
import { argMax, grouped, shuffled } from "../../../numeric/choose.ts";
import type { Random } from "../../../numeric/random.ts";
import { CELL_PIXELS, type Cell } from "./cell.ts";

export interface Template {
  /** The character's place in the alphabet. */
  label: number;
  /** The samples behind it. */
  count: number;
  /** For each pixel, the share of those samples that ink it, as a hexadecimal digit. */
  shares: string;
}

/** The chance that a pixel differs from a template made of one sample. More samples leave less to chance. */
export const NOISE = 0.1;
const LEAST_NOISE = 0.01;
/** Pixels are far from independent, so at full weight they would drown the letter pairs. */
export const EMISSION_WEIGHT = 0.25;
const SAMPLES_FOR_A_TEMPLATE = 20;
const ROUNDS = 5;

export function templateOf(label: number, cells: Cell[]): Template {
  const counts = new Int32Array(CELL_PIXELS);
  for (const cell of cells) for (let i = 0; i < cell.length; i++) counts[cell[i]]++;
  const shares = Array.from(counts, (count) => Math.round((15 * count) / cells.length).toString(16));
  return { label, count: cells.length, shares: shares.join("") };
}

/** Gives log P(cell | template) for all the templates at once. The result is valid until the next call. */
export function templateMatcher(templates: Template[]): (cell: Cell) => Float32Array {
  const size = templates.length;
  // An empty cell's score, and what each inked pixel adds to it.
  const empty = new Float32Array(size);
  const gains = new Float32Array(CELL_PIXELS * size);
  templates.forEach(({ count, shares }, t) => {
    const noise = Math.max(LEAST_NOISE, NOISE / Math.sqrt(count));
    const chances = Array.from({ length: 16 }, (_, share) => noise + ((1 - 2 * noise) * share) / 15);
    const [paper, ink] = [chances.map((chance) => Math.log(1 - chance)), chances.map(Math.log)];
    for (let pixel = 0; pixel < CELL_PIXELS; pixel++) {
      const share = Number.parseInt(shares[pixel], 16);
      empty[t] += paper[share];
      gains[pixel * size + t] = ink[share] - paper[share];
    }
  });
  const scores = new Float32Array(size);
  return (cell) => {
    scores.set(empty);
    let i = 0;
    // Four pixels at a time, which spares three of every four stores.
    for (; i + 4 <= cell.length; i += 4) {
      const [a, b, c, d] = [cell[i] * size, cell[i + 1] * size, cell[i + 2] * size, cell[i + 3] * size];
      for (let t = 0; t < size; t++) scores[t] += gains[a + t] + gains[b + t] + gains[c + t] + gains[d + t];
    }
    for (; i < cell.length; i++) for (let t = 0, at = cell[i] * size; t < size; t++) scores[t] += gains[at + t];
    return scores;
  };
}

/** Up to `most` templates for one character, since its shapes in different faces do not average well. */
export function learnTemplates(label: number, cells: Cell[], most: number, random: Random): Template[] {
  const wanted = Math.min(most, Math.floor(cells.length / SAMPLES_FOR_A_TEMPLATE));
  if (wanted < 2) return [templateOf(label, cells)];
  let clusters = shuffled(cells, random)
    .slice(0, wanted)
    .map((cell) => [cell]);
  for (let round = 0; round < ROUNDS; round++) {
    const match = templateMatcher(clusters.map((cluster) => templateOf(label, cluster)));
    clusters = [...grouped(cells, (cell) => argMax(match(cell))).values()];
  }
  // The smallest clusters are mostly glyphs that were cut or labelled wrongly.
  return clusters.filter((cluster) => cluster.length >= 5).map((cluster) => templateOf(label, cluster));
}

/** Gives each class's weighted log-likelihood: that of its best template, times that template's share of the class. */
export function cellScorer(templates: Template[], classes: number): (cell: Cell) => Float32Array {
  const match = templateMatcher(templates);
  const totals = new Float64Array(classes);
  for (const { label, count } of templates) totals[label] += count;
  const shares = Float32Array.from(templates, ({ label, count }) => Math.log(count / totals[label]));
  const labels = Int32Array.from(templates, ({ label }) => label);
  return (cell) => {
    const matches = match(cell);
    const scores = new Float32Array(classes).fill(Number.NEGATIVE_INFINITY);
    for (let t = 0; t < labels.length; t++) {
      const score = EMISSION_WEIGHT * matches[t] + shares[t];
      if (score > scores[labels[t]]) scores[labels[t]] = score;
    }
    return scores;
  };
}
