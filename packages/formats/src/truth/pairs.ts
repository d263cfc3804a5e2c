/** Which transcription belongs to which image. */
import { hasSourceExtension } from "../decode/extensions.ts";

export interface Transcribed {
  image: string;
  text?: string;
  layout?: string;
  boxes?: string;
}

// OCRopus and its heirs name a line's images x.bin.png and x.nrm.png.
const stemOf = (image: string): string => image.replace(/(\.(bin|nrm))?\.\w+$/i, "");

/** The names that an image's ALTO or PAGE may have, the likeliest first. */
export function layoutNames(image: string): string[] {
  const stem = stemOf(image);
  const below = (folder: string): string => stem.replace(/[^/]*$/, (name) => `${folder}/${name}.xml`);
  const xml = [stem, image].flatMap((name) => [".gt.xml", ".xml", ".alto.xml", ".page.xml"].map((end) => name + end));
  return [...xml, below("page"), below("alto")];
}

/** Paths have forward slashes, and their letter case is ignored. */
export function pairTranscriptions(paths: string[]): { pairs: Transcribed[]; untranscribed: string[] } {
  const key = (path: string): string => path.normalize("NFC").toLowerCase();
  const [exact, files] = [new Set(paths), new Map(paths.map((path) => [key(path), path]))];
  const first = (names: string[]): string | undefined =>
    names.find((name) => exact.has(name)) ?? names.map((name) => files.get(key(name))).find(Boolean);
  const images = paths.filter((path) => hasSourceExtension(path) && !/(^|\/)\._[^/]*$/.test(path)).sort();
  const all = images.map((image) => {
    const stem = stemOf(image);
    return {
      image,
      // x.png.txt is not taken: it is what Galley itself writes.
      text: first([`${stem}.gt.txt`, `${image}.gt.txt`, `${stem}.txt`]),
      layout: first(layoutNames(image)),
      boxes: first([`${stem}.gt.json`]),
    };
  });
  const isTranscribed = ({ text, layout, boxes }: Transcribed): boolean => Boolean(text ?? layout ?? boxes);
  return {
    pairs: all.filter(isTranscribed),
    untranscribed: all.filter((pair) => !isTranscribed(pair)).map(({ image }) => image),
  };
}
