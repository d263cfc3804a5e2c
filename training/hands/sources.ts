/** The transcribed collections that handwriting is learnt from, and their conventions. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { foldText } from "#core/recognise/alphabet";
import type { Point } from "#core/result";

export interface Source {
  repository: string;
  /** The transcriptions to take, by path within the repository. */
  take: RegExp;
  /** Works that have pages in a set that Galley is measured on. */
  leaveOut?: RegExp;
  /** Writers who are never trained on. */
  heldOut?: RegExp;
  /** Names the writer of a page. Without it, each folder is one. */
  writer?: RegExp;
  /** The share of its pages to take, where one hand would swamp the rest. */
  share?: number;
  printed?: boolean;
  /** Whether its pages also hold writing that has no line. */
  partial?: boolean;
}

export const HANDS: Source[] = [
  { repository: "lectaurep-repertoires", take: /^data\//, writer: /random-set.*|dufour|riant/ },
  { repository: "FONDUE-FR-MSS-18", take: /^data\//, heldOut: /Ms-10285/ },
  { repository: "lectaurep-bronod", take: /\/alto\//, share: 0.6 },
  { repository: "CREMMA-MSS-18", take: /^data\//, leaveOut: /genlis|jean-jacques-rousseau/, heldOut: /diderot/ },
  {
    repository: "CREMMA-AN-TestamentsDePoilus",
    take: /^data\//,
    leaveOut: /will_(AD78_0006|AN_0006|AN_0008|AN_0232)/,
    heldOut: /will_AN_0\d[13]7/,
    writer: /will_[A-Z\d]+_\d+/,
    partial: true,
  },
  { repository: "Tables_decennales_HTR", take: /./ },
  { repository: "CREMMA-MSS-17", take: /^data\//, writer: /montfaucon.*|bossuet|pascal|recueil.*/ },
  {
    repository: "CREMMA-MSS-19",
    take: /^data\//,
    leaveOut: /lettre-boudreau-tessier|lettre-soeur-marie|louise-michel/,
    heldOut: /cecile-t-chasse/,
  },
  { repository: "lectaurep-mariages-et-divorces", take: /^lectaurep-cm-sd\// },
  { repository: "FONDUE-FR-MSS-19", take: /^data\/zola/ },
  { repository: "CREMMA-MSS-20", take: /^data\// },
  { repository: "JosephHookerHTR", take: /./, partial: true },
  {
    // The other letters have a page in a measuring set, or continue one that has.
    repository: "HN2021-Memorials_Jane_Lathrop_Stanford",
    take: /(_i0(81|82|86|87|90|91|92)|Lettre(42|46|49|50|54|60|69|241|242|243|244))\.xml$/,
    heldOut: /_i09[12]/,
    writer: /[^/]+$/,
  },
  { repository: "htr_german_kurrent_model", take: /^data\/page\/testset_federal_minutes\//, partial: true },
  { repository: "FONDUE-DE-MSS-18", take: /^data\// },
];

export interface TranscribedLine {
  /** Spelt as Galley writes; undefined where the transcription is missing or doubtful. */
  text?: string;
  baseline: Point[];
  printed: boolean;
}

export interface TranscribedPage {
  name: string;
  image: string;
  writer: string;
  heldOut: boolean;
  partial: boolean;
  /** The width that the coordinates refer to. */
  width: number;
  height: number;
  lines: TranscribedLine[];
}

/** Drops the signs for raised letters, deletions and doubt, and keeps the words. */
export function plainText(transcription: string): string | undefined {
  if (/¥|#|\[[\s.…?x]*\]|\?\]|xxx|illegible|illisible/i.test(transcription)) return undefined;
  const words = transcription
    .replace(/[\^~⟦⟧<>[\]⋎]/g, "")
    .replace(/\.{4,}|\|/g, " ")
    .replace(/β/g, "ß");
  return foldText(words).replace(/\p{M}/gu, "").replace(/[—–]/g, "-") || undefined;
}

function within(element: XmlElement, name: string): XmlElement[] {
  return element.children.flatMap((child) =>
    child instanceof XmlElement ? (child.name === name ? [child] : within(child, name)) : [],
  );
}

function pointsOf(text = ""): Point[] {
  const numbers = (text.match(/-?[\d.]+/g) ?? []).map(Number);
  return Array.from({ length: numbers.length >> 1 }, (_, i) => [numbers[2 * i], numbers[2 * i + 1]]);
}

function imageOf(xml: string): string | undefined {
  const stem = xml.replace(/\.xml$/, "");
  return [stem, stem.replace("/alto/", "/"), stem.replace(/\/(page|xml)\//, "/images/")]
    .flatMap((path) => ["jpg", "jpeg", "JPG", "png"].map((extension) => `${path}.${extension}`))
    .find(existsSync);
}

function linesOf(root: XmlElement, source: Source): TranscribedLine[] {
  const labels = new Map(within(root, "OtherTag").map(({ attributes }) => [attributes.ID, attributes.LABEL]));
  return within(root, "TextLine").flatMap((line) => {
    const { BASELINE, TAGREFS, custom } = line.attributes;
    const baseline = pointsOf(BASELINE ?? within(line, "Baseline")[0]?.attributes.points);
    const strings = within(line, "String").map(({ attributes }) => attributes.CONTENT);
    const text = strings.length > 0 ? strings.join(" ") : (within(line, "Unicode").at(-1)?.text ?? "");
    const printed = source.printed ?? /print|typewritten/i.test(labels.get(TAGREFS) ?? custom ?? "");
    return baseline.length > 1 ? [{ text: plainText(text), baseline, printed }] : [];
  });
}

/** The pages of a source that have both an image and lines. */
export function* pagesOf(clones: string, source: Source): Generator<TranscribedPage> {
  const folder = join(clones, source.repository);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".xml") && source.take.test(path) && !source.leaveOut?.test(path))
    .sort()
    .filter((_, i) => (i * 0.618) % 1 < (source.share ?? 1));
  for (const path of paths) {
    const image = imageOf(join(folder, path));
    if (!image) continue;
    const root = parseXml(readFileSync(join(folder, path), "utf8")).root as XmlElement;
    const { WIDTH, HEIGHT, imageWidth, imageHeight } = within(root, "Page")[0].attributes;
    const lines = linesOf(root, source);
    if (!lines.some((line) => line.text)) continue;
    yield {
      name: `${source.repository}-${basename(dirname(path))}-${basename(path, ".xml")}`,
      image,
      writer: `${source.repository}/${source.writer?.exec(path)?.[0] ?? dirname(path)}`,
      heldOut: source.heldOut?.test(path) ?? false,
      partial: source.partial ?? false,
      width: Number(WIDTH ?? imageWidth),
      height: Number(HEIGHT ?? imageHeight),
      lines,
    };
  }
}
