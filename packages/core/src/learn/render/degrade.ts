import { type GreyImage, greyImage } from "../../image/grey.ts";
import { Random } from "../../numeric/random.ts";
import type { Sheet } from "./sheet.ts";

/** How ink meets paper. */
export interface Impression {
  /** Passes of a 3 x 3 binomial blur. */
  blur: number;
  /** The coverage that prints half black: under 0.5 ink spreads, over it hairlines break. */
  level: number;
  /** Steepness of the change from paper to ink; 1 keeps the blur. */
  hardness: number;
  /** Deviations of the coverage: fine grain that roughens edges, and patches of weak and strong ink. */
  grain: number;
  patches: number;
}

const TEXTURE_SIZE = 512;
const textures = new Map<number, Float32Array>();

/** Blurs in place. The outermost pixels are left as they are. */
export function blur({ ink, width, height }: Sheet, passes: number): void {
  const across = new Float32Array(ink.length);
  for (let pass = 0; pass < passes; pass++) {
    for (let i = 1; i < ink.length - 1; i++) across[i] = ink[i - 1] + 2 * ink[i] + ink[i + 1];
    for (let i = width; i < width * (height - 1); i++) {
      ink[i] = (across[i - width] + 2 * across[i] + across[i + width]) / 16;
    }
  }
}

/** Smoothed noise of unit deviation, made once for each coarseness. */
function texture(passes: number): Float32Array {
  let ink = textures.get(passes);
  if (!ink) {
    const random = new Random(passes);
    const [size, margin] = [TEXTURE_SIZE ** 2, 16 * TEXTURE_SIZE];
    const noise = Float32Array.from({ length: size + 2 * margin }, () => random.normal());
    blur({ ink: noise, width: TEXTURE_SIZE, height: noise.length / TEXTURE_SIZE }, passes);
    const inner = noise.subarray(margin, margin + size);
    const deviation = Math.sqrt(inner.reduce((total, value) => total + value * value, 0) / size);
    ink = inner.map((value) => value / deviation);
    textures.set(passes, ink);
  }
  return ink;
}

/** Prints a sheet on white paper. The sheet is blurred in place. */
export function impress(sheet: Sheet, impression: Impression, random: Random): GreyImage {
  const { width, height, ink } = sheet;
  const { level, hardness, grain, patches } = impression;
  blur(sheet, impression.blur);
  const image = greyImage(width, height, 255);
  const out = new Uint8ClampedArray(image.data.buffer);
  const [fine, coarse] = [texture(random.integer(1, 3)), texture(random.pick([12, 40]))];
  const wrap = fine.length - 1;
  const start = random.integer(0, wrap);
  for (let y = 0; y < height; y++) {
    for (let i = y * width, at = start + y * TEXTURE_SIZE; i < (y + 1) * width; i++, at++) {
      if (ink[i] < 0.02) continue;
      const coverage = ink[i] * (1 + grain * fine[at & wrap] + patches * coarse[at & wrap]);
      out[i] = 255 * (0.5 - hardness * (coverage - level));
    }
  }
  return image;
}

/** What the scanner does, in grey levels. */
export interface Scan {
  paper: number;
  ink: number;
  noise: number;
  /** When given, the scan is bitonal: black where the print is darker than this share of white. */
  threshold?: number;
}

/** Scans a print in place. */
export function scan({ data, width, height }: GreyImage, settings: Scan, random: Random): void {
  const { paper, ink, noise, threshold } = settings;
  const out = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  const speckle = texture(random.integer(0, 1));
  const wrap = speckle.length - 1;
  const start = random.integer(0, wrap);
  const gain = (paper - ink) / 255;
  const cut = threshold === undefined ? -1 : ink + threshold * (paper - ink);
  for (let y = 0; y < height; y++) {
    for (let i = y * width, at = start + y * TEXTURE_SIZE; i < (y + 1) * width; i++, at++) {
      const grey = ink + gain * data[i] + noise * speckle[at & wrap];
      out[i] = cut < 0 ? grey : grey < cut ? 0 : 255;
    }
  }
}
