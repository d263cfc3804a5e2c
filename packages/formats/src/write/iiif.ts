import type { Box } from "@galley/core/result";
import type { ReadPage } from "../result.ts";
import { Grid } from "./grid.ts";
import { withoutExtension } from "./names.ts";
import { type Order, printable } from "./writer.ts";

/** IIIF ids must be HTTP URLs. This host is reserved for examples, so it can point at no one's canvases. */
const UNSET_BASE = "https://example.org/iiif";
const CONTEXT = [
  "http://iiif.io/api/extension/text-granularity/context.json",
  "http://iiif.io/api/presentation/3/context.json",
];

const urlPath = (name: string): string => printable(name).split("/").map(encodeURIComponent).join("/");

/** A Presentation 3 AnnotationPage for one canvas, written only for a page that was read. */
export function writeIiif({ name, outputName, pages, options, result }: Order): string {
  const page = pages.at(0) as ReadPage;
  const base = (options.iiifBase ?? UNSET_BASE).replace(/\/+$/, "");
  const id = `${base}/${urlPath(outputName)}`;
  const fields: Record<string, string> = {
    name: urlPath(name),
    stem: urlPath(withoutExtension(name)),
    page: String(page.number),
  };
  const real = options.iiifCanvas ? undefined : result.source.origin?.canvas;
  const canvas =
    real?.id ??
    (options.iiifCanvas ?? `${base}/{name}/canvas/{page}`).replace(
      /\{(name|stem|page)\}/g,
      (_, field) => fields[field],
    );
  // A canvas has coordinates of its own, and a server may send its image at any size.
  const [left, top, width, height] = real?.region ?? [0, 0, real?.width || page.width, real?.height || page.height];
  const grid = new Grid(page, [width / page.width, height / page.height]);
  const onCanvas = ([x, y, ...size]: Box): number[] => [left + x, top + y, ...size];
  const items = page.lines.map((line, i) => ({
    id: `${id}#line-${i + 1}`,
    type: "Annotation",
    motivation: "supplementing",
    textGranularity: "line",
    body: {
      type: "TextualBody",
      format: "text/plain",
      language: page.language ?? undefined,
      value: printable(line.text),
    },
    target: `${canvas}#xywh=${onCanvas(grid.box(line.box)).join(",")}`,
  }));
  return `${JSON.stringify({ "@context": CONTEXT, id, type: "AnnotationPage", items })}\n`;
}
