/** The stored form of corrections. Each save is a file of its own, so no writer can overwrite another. */
import { blockSchema, lineSchema, rotationSchema } from "@galley/formats/result";
import { messageOf, SourceFailure } from "@galley/storage";
import { z } from "zod";
import { retype } from "./retype.ts";

export const CORRECTIONS_VERSION = 2;

const box = lineSchema.shape.box;

const correction = z.object({
  /** Of the scan that was in view. */
  sha256: z.string(),
  /** The engine's lines that it replaces, which say where it lies. None for a line that was added. */
  read: z.array(lineSchema),
  /** What stands in their place. A line is checked once its text was typed or confirmed, and empty if struck out. */
  lines: z.array(lineSchema.extend({ checked: z.boolean().optional() })).min(1),
  /** Areas whose text was typed in. What a later reading finds in them gives way. */
  drawn: z.array(box).default([]),
  /** Words of other lines that reach into those areas, and do not give way. */
  spared: z.array(box).default([]),
});

/** A page's blocks in reading order, each with the boxes of its lines. */
const arrangement = z.object({ sha256: z.string(), blocks: z.array(blockSchema.extend({ lines: z.array(box) })) });

const save = z.object({
  version: z.literal(CORRECTIONS_VERSION),
  id: z.string(),
  page: z.int().positive(),
  /** One more than the highest that its writer saw on the page, so that order does not rest on clocks. */
  sequence: z.int().positive(),
  saved: z.iso.datetime(),
  /** Sets corrections by their keys. Null takes one back. */
  corrections: z.record(z.string(), correction.nullable()),
  arrangement: arrangement.nullable().optional(),
});

/** Galley 0.1 kept a source's corrections in this one file. Version 2 says that there are saves as well. */
const head = z.object({
  version: z.literal([1, CORRECTIONS_VERSION]),
  corrections: z.array(
    z.object({
      id: z.uuid(),
      page: z.int().positive(),
      text: z.string(),
      saved: z.iso.datetime(),
      sha256: z.string(),
      rotation: rotationSchema,
      read: lineSchema,
    }),
  ),
});

export type Correction = z.infer<typeof correction>;
export type Arrangement = z.infer<typeof arrangement>;
export type Save = z.infer<typeof save>;
export type Head = z.infer<typeof head>;
export type Changes = Pick<Save, "corrections" | "arrangement">;

/** What holds for one page once its saves are added up. */
export interface PageCorrections {
  /** In the order in which they are applied: a later one may cover what an earlier one left of a line. */
  corrections: Map<string, Correction>;
  arrangement?: Arrangement;
}

/** @throws SourceFailure, so that a file of people's work is never taken for empty and written over. */
function parse<T>(schema: z.ZodType<T>, json: string, uri: string): T {
  let version: unknown;
  try {
    const value = JSON.parse(json);
    version = value?.version;
    return schema.parse(value);
  } catch (error) {
    if (typeof version === "number" && version > CORRECTIONS_VERSION) {
      const versions = `format version ${version}, and this Galley reads version ${CORRECTIONS_VERSION}`;
      throw new SourceFailure("newer-version", `${uri} has ${versions}: upgrade Galley`);
    }
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".") || "its content"} is missing or wrong` : messageOf(error);
    throw new SourceFailure("bad-corrections", `${uri} is damaged (${cause}): mend it or move it away`);
  }
}

export const parseHead = (json: string, uri: string): Head => parse(head, json, uri);
export const parseSave = (json: string, uri: string): Save => parse(save, json, uri);

/** The corrections of each page that has any, by its number. */
export function replay(first: Head | undefined, saves: Save[]): Map<number, PageCorrections> {
  const pages = new Map<number, PageCorrections>();
  const pageOf = (number: number): PageCorrections => {
    const page = pages.get(number) ?? { corrections: new Map() };
    pages.set(number, page);
    return page;
  };
  for (const { id, page, text, sha256, read } of first?.corrections ?? []) {
    const lines = [{ ...retype(read, text, true), checked: true }];
    pageOf(page).corrections.set(id, { sha256, read: [read], lines, drawn: [], spared: [] });
  }
  for (const one of saves.toSorted((a, b) => a.sequence - b.sequence || (a.id < b.id ? -1 : 1))) {
    const page = pageOf(one.page);
    for (const [key, made] of Object.entries(one.corrections)) {
      if (made) page.corrections.set(key, made);
      else page.corrections.delete(key);
    }
    if (one.arrangement !== undefined) page.arrangement = one.arrangement ?? undefined;
  }
  return pages;
}
