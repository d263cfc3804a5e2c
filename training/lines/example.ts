import type { GreyImage } from "#core/image/grey";
import type { Random } from "#core/numeric/random";
import { cutStrip, type LinePath } from "#core/recognise/network/strip";

export interface Example {
  strip: GreyImage;
  text: string;
}

/** A level line in an image, with the extent of its ink. */
export interface LevelLine {
  left: number;
  right: number;
  baseline: number;
  xHeight: number;
}

/** Lets a mirror image of the print, as from the back of the leaf, show through at `strength`. */
export function showThrough({ data, width }: GreyImage, strength: number, random: Random): void {
  const back = data.slice();
  const shift = random.integer(0, back.length / width - 1) * width;
  for (let row = 0; row < data.length; row += width) {
    const end = ((row + shift) % back.length) + width - 1;
    for (let x = 0; x < width; x++) data[row + x] *= 1 - (strength * (255 - back[end - x])) / 255;
  }
}

/** Cuts a strip with the errors that line finding makes: in size, height, slope, bend and margins. */
export function cutRoughly(image: GreyImage, line: LevelLine, paper: number, random: Random, stretch = 1): GreyImage {
  const roughness = random.chance(0.12) ? 2.2 : 1;
  const xHeight = line.xHeight * Math.exp(random.normal(0.065 * roughness));
  const [shift, sway] = [random.normal(0.055 * roughness * xHeight), random.normal(0.06 * roughness * xHeight)];
  const [period, phase] = [random.between(4, 20) * xHeight, random.between(0, 7)];
  const path: LinePath = {
    left: line.left - random.between(0.4, 1.5) * xHeight,
    right: line.right + random.between(0.4, 1.5) * xHeight,
    xHeight,
    baseline: (x) => line.baseline + shift + sway * Math.sin(x / period + phase),
    stretch: stretch * Math.exp(random.normal(0.09)),
  };
  return cutStrip(image, path, paper);
}
