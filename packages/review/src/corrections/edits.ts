/** What a proofreader can ask for. Lines, cells and blocks are named by their boxes. */
import { BLOCK_TYPES } from "@galley/core/result";
import { SourceFailure } from "@galley/storage";
import { z } from "zod";

const LONGEST_LINE = 5000;

const box = z.tuple([z.number(), z.number(), z.number().nonnegative(), z.number().nonnegative()]);
const text = z.string().max(LONGEST_LINE, `a line can hold ${LONGEST_LINE} characters, so add a line for the rest`);
/** A line as its editor saw it before beginning. */
const seen = z.object({ box, text: z.string() });
const side = z.enum(["before", "after"]);

export const lineEditSchema = z.discriminatedUnion("kind", [
  /** Text that is the same as was seen confirms the line, and no text strikes it out. */
  z.object({ kind: z.literal("type"), seen, text }),
  z.object({ kind: z.literal("add"), box, text }),
  z.object({ kind: z.literal("cell"), seen, text }),
  /** `at` counts characters. */
  z.object({ kind: z.literal("split"), seen, at: z.int() }),
  z.object({ kind: z.literal("join"), seen, next: seen }),
  z.object({ kind: z.literal("redraw"), seen, box }),
  z.object({ kind: z.literal("take-back"), seen }),
]);

/** A block is named by the box of any of its lines, or by its own. */
export const blockEditSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("move-line"), line: box, to: box, side }),
  z.object({ kind: z.literal("move-block"), block: box, to: box, side }),
  /** The line begins a new block. */
  z.object({ kind: z.literal("split-block"), line: box }),
  z.object({ kind: z.literal("join-blocks"), block: box, next: box }),
  z.object({ kind: z.literal("block-type"), block: box, seen: z.enum(BLOCK_TYPES), type: z.enum(BLOCK_TYPES) }),
  /** One that has no lines, such as a picture that is none. */
  z.object({ kind: z.literal("remove-block"), block: box }),
  z.object({ kind: z.literal("restore-order") }),
]);

export const requestSchema = z.object({
  /** Chosen by the sender, so that a request that is sent again is saved once. */
  id: z.string().regex(/^[0-9a-f]{16,32}$/),
  /** Of the scan that was in view. */
  sha256: z.string(),
  edit: z.discriminatedUnion("kind", [...lineEditSchema.options, ...blockEditSchema.options]),
});

export type Seen = z.infer<typeof seen>;
export type LineEdit = z.infer<typeof lineEditSchema>;
export type BlockEdit = z.infer<typeof blockEditSchema>;
export type Edit = LineEdit | BlockEdit;
export type EditRequest = z.infer<typeof requestSchema>;

export function isBlockEdit(edit: Edit): edit is BlockEdit {
  return blockEditSchema.options.some((option) => option.shape.kind.value === edit.kind);
}

export function conflict(what: string): SourceFailure {
  return new SourceFailure("conflict", `someone else has changed ${what}, or the page was read again`);
}

export const refusal = (reason: string): SourceFailure => new SourceFailure("bad-edit", reason);
