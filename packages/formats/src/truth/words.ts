import type { TrueWord } from "@galley/core/learn";
import { z } from "zod";
import { damaged } from "../errors.ts";

const number = z.number();
const schema = z.object({
  words: z
    .array(z.object({ box: z.tuple([number, number, number, number]), ignore: z.boolean().optional() }))
    .nullish(),
});

/** `{"words": [{"box": [x, y, width, height]}]}`. @throws SourceError */
export function parseWordBoxes(json: string): TrueWord[] {
  try {
    return schema.parse(JSON.parse(json)).words ?? [];
  } catch (error) {
    throw damaged(
      error instanceof z.ZodError ? z.prettifyError(error).split("\n", 2).join("") : (error as Error).message,
    );
  }
}
