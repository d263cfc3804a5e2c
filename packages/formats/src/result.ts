import { plainParagraphs } from "@galley/core/blocks";
import { BLOCK_TYPES, type PageReading } from "@galley/core/result";
import { z } from "zod";
import { ResultError } from "./errors.ts";
import { RESULT_VERSION } from "./version.ts";

const count = z.int().nonnegative();
const share = z.number().min(0).max(1);
const pair = z.tuple([z.number(), z.number()]);
const points = z.array(pair);
const box = z.tuple([z.number(), z.number(), z.number(), z.number()]).describe("x, y, width, height");
export const rotationSchema = z.literal([0, 90, 180, 270]);
const pageNumber = z.int().positive().describe("The page's place in its source, from 1");

const suppliedId = z.string().optional().describe("As a supplied layout gave it");

const word = z.object({
  text: z.string(),
  box,
  confidence: share.describe("The chance that the word is right"),
  raw: z.string().optional().describe("What was read before the dictionary changed it"),
});

export const lineSchema = z.object({
  text: z.string(),
  confidence: share,
  block: count.describe("An index into the page's blocks"),
  id: suppliedId,
  script: z.string().optional().describe("An ISO 15924 code, such as Latn"),
  language: z.string().optional().describe("An ISO 639 code, such as fr"),
  writing: z.enum(["print", "hand"]).optional(),
  hardHyphen: z.boolean().optional().describe("The hyphen that ends the line belongs to the word"),
  box,
  polygon: points,
  baseline: points.describe("Runs in reading direction"),
  words: z.array(word),
  direction: z
    .object({
      slope: z.number(),
      top: pair.describe("Offsets of the ascender line and the x-height line"),
      bottom: pair.describe("Offsets of the baseline and the descender line"),
    })
    .describe("Four parallel lines y = slope * x + offset, with the page turned upright by its rotation"),
  energy: z
    .object({
      total: z.number(),
      heightRatio: z.number(),
      centroidAngle: z.number(),
      distance: z.number(),
      bands: z.number(),
    })
    .describe("The line search's own terms: sums for a joined line, zeros for a lone glyph"),
});

export const cellSchema = z.object({
  row: count.describe("From 0, at the table's first heading row"),
  column: count,
  rowSpan: z.int().positive(),
  columnSpan: z.int().positive(),
  box,
  polygon: points.optional().describe("Given where the box would be a poor outline"),
  text: z.string(),
  id: suppliedId,
});

export const blockSchema = z.object({
  type: z.enum(BLOCK_TYPES),
  box,
  polygon: points,
  cells: z.array(cellSchema).optional().describe("A table's cells, row by row, the empty ones too"),
  id: suppliedId,
  supplied: z
    .object({
      element: z.string(),
      label: z.string().optional(),
      groups: z.array(z.object({ id: z.string(), label: z.string().optional() })).optional(),
    })
    .optional()
    .describe("The element, the type and the composed blocks that a supplied layout gave it"),
});

const diagnostics = z.object({
  regions: count,
  edges: count,
  linkedEdges: count,
  energy: z
    .object({ triplets: z.number(), extend: z.number(), prune: z.number() })
    .describe("The graph's energy after each pass"),
  uncovered: z.array(box).describe("Writing that no word covers"),
  milliseconds: z.object({
    decode: z.number(),
    regions: z.number(),
    lines: z.number(),
    layout: z.number(),
    recognise: z.number(),
  }),
});

const readPage = z.object({
  number: pageNumber,
  status: z.enum(["ok", "blank", "unread"]),
  width: z.int().positive(),
  height: z.int().positive(),
  dpi: z.number().positive().nullable().describe("Null when the source states none that can be believed"),
  verticalDpi: z.number().positive().optional().describe("Given only when pixels are not square, as in a fax"),
  rotation: rotationSchema.describe("Degrees clockwise to turn the image for its text to stand upright"),
  language: z.string().nullable().describe("The language model that fitted best, if any did"),
  estimatedCer: z.number().nonnegative().describe("The estimated character error rate"),
  existingText: z
    .enum(["visible", "kept", "replaced"])
    .optional()
    .describe("A PDF page's own text: visible text that was taken, or a hidden layer that was kept or replaced"),
  blocks: z.array(blockSchema).default([]).describe("In reading order. Galley 0.1 wrote none"),
  lines: z.array(lineSchema).describe("In reading order"),
  diagnostics,
});

const failedPage = z.object({
  number: pageNumber,
  status: z.literal("failed"),
  error: z.object({ code: z.string(), message: z.string() }),
});

const resultSchema = z
  .object({
    version: z.literal(RESULT_VERSION),
    created: z.iso.datetime().optional().describe("When the source was read"),
    source: z.object({
      uri: z.string(),
      bytes: count,
      revision: z.string().describe("Size, and ETag or the file's times"),
      sha256: z.string(),
      pageCount: z.int().positive().optional().describe("The source's pages, when the result holds only some of them"),
      origin: z
        .object({
          manifest: z.string(),
          title: z.string().optional(),
          order: z.int().positive().describe("From 1"),
          count: z.int().positive().describe("The pages that the manifest lists"),
          label: z.string().optional(),
          canvas: z
            .object({
              id: z.string(),
              width: z.number(),
              height: z.number(),
              region: box.optional().describe("Where the image lies on the canvas, if it does not fill it"),
            })
            .optional(),
        })
        .optional()
        .describe("The source's place in the METS or IIIF manifest that named it"),
    }),
    engine: z.object({
      version: z.string(),
      models: z.string(),
      settings: z.record(z.string(), z.unknown()),
      fingerprint: z.string().describe("Of the engine build, the models and the recognition settings"),
    }),
    pages: z.array(z.discriminatedUnion("status", [readPage, failedPage])),
  })
  .meta({
    title: "Galley result",
    description:
      "What Galley read in one source. Geometry is in the pixels of the supplied image as a viewer shows it.",
  });

export type Result = z.infer<typeof resultSchema>;
export type ReadPage = z.infer<typeof readPage>;
export type FailedPage = z.infer<typeof failedPage>;
export type Page = ReadPage | FailedPage;

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type Holds<T extends true> = T;
/** Stops compiling when the engine's reading and the stored page differ by so much as an optional field. */
export type StoredPageIsTheReading = Holds<
  Same<Omit<ReadPage, "number" | "dpi" | "verticalDpi" | "existingText" | "blocks">, Omit<PageReading, "blocks">>
>;

/** Fields may be added without a new version, so the published schema allows others. */
export function jsonSchema(): object {
  return z.toJSONSchema(resultSchema, { io: "input" });
}

/** Galley 0.1 numbered its paragraphs and stored no blocks. */
function withBlocks(page: Page): Page {
  return page.status === "failed" || page.blocks.length > 0 ? page : { ...page, ...plainParagraphs(page.lines) };
}

/** @throws ResultError */
export function parseResult(json: string): Result {
  let value: { version?: unknown; pages?: unknown } | null;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new ResultError("not-a-result", `not valid JSON: ${(error as Error).message}`);
  }
  if (typeof value?.version === "number" && value.version > RESULT_VERSION) {
    const versions = `format version ${value.version}, and this Galley reads version ${RESULT_VERSION}`;
    throw new ResultError("newer-version", `the result has ${versions}: upgrade Galley`);
  }
  const parsed = resultSchema.safeParse(value);
  if (parsed.success) return { ...parsed.data, pages: parsed.data.pages.map(withBlocks) };
  const [{ path }] = parsed.error.issues;
  throw new ResultError("not-a-result", `not a Galley result: ${path.join(".") || "its content"} is missing or wrong`);
}
