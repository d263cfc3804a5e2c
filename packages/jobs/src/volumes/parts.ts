/** A volume's pages and PDFs, fetched a source at a time. */
import { asBuffer, failedPage, mapPages, type OutputOptions, type PlacedPage } from "@galley/formats";
import type { VolumePart } from "@galley/formats/write";
import { openFile } from "@galley/storage";
import { pMapIterable } from "p-map";
import { fileNameOf } from "../results/output-record.ts";
import type { JobContext } from "../results/read-pages.ts";
import { type StagedFile, Staging } from "../results/staging.ts";
import { withScan } from "../results/stale.ts";
import { openResult, withResult } from "../results/stored.ts";
import { holdPages, paced, stageFormat } from "../results/write-formats.ts";
import type { Member } from "./contents.ts";

/** The label is the source's, and so goes to its first page. */
export function placeOf({ name, position, origin }: Member, index: number): NonNullable<PlacedPage["inVolume"]> {
  return { name, position: position + index, label: index === 0 ? origin?.label : undefined };
}

export async function* pagesOf(context: JobContext, members: Member[]): AsyncIterable<PlacedPage> {
  for (const member of members) {
    const open = member.stored && (await openResult(context.store, member.resultUri));
    try {
      const corrector = open && (await context.correctorOf(member.resultUri, open.result.source.sha256));
      const lost = [...member.faults].map(([number, fault]) =>
        failedPage(number, fault ?? { code: "missing", message: "its result is gone" }),
      );
      let index = 0;
      for await (const page of paced(open?.result.pages ?? lost)) {
        yield { ...(corrector?.apply(page) ?? page), inVolume: placeOf(member, index++) };
      }
    } finally {
      await open?.close();
    }
  }
}

function stagePdf(
  context: JobContext,
  staging: Staging,
  member: Member,
  options: OutputOptions,
): Promise<StagedFile[]> {
  return withResult(context.store, member.resultUri, async ({ result: { pages, ...head } }) => {
    const corrector = await context.correctorOf(member.resultUri, head.source.sha256);
    const held = await holdPages(staging, corrector ? mapPages(pages, corrector.apply) : pages);
    return withScan(context, member, head, (file) =>
      stageFormat(context.pool, staging, { name: member.name, head, pages: held, file }, "pdf", options),
    );
  });
}

/** Every engine makes a source's PDF while the last is being joined. */
export async function* pdfParts(
  context: JobContext,
  members: Member[],
  options: OutputOptions,
): AsyncIterable<VolumePart> {
  const stagings = new Set<Staging>();
  const make = async (member: Member): Promise<{ member: Member; staging: Staging; file?: StagedFile }> => {
    const staging = new Staging();
    stagings.add(staging);
    return { member, staging, file: member.stored && (await stagePdf(context, staging, member, options))[0] };
  };
  const concurrency = context.pool.size + 1;
  try {
    for await (const { member, staging, file } of pMapIterable(members, make, {
      concurrency,
      backpressure: concurrency,
    })) {
      const title = fileNameOf(member.name);
      if (file) {
        const pdf = typeof file.content === "string" ? openFile(file.content) : asBuffer(file.content);
        try {
          yield { pdf, title, numbers: [...member.faults.keys()], label: member.origin?.label };
        } finally {
          if ("close" in pdf) pdf.close();
        }
      }
      for (const [index, fault] of file ? [] : [...member.faults.values()].entries()) {
        const { position, label } = placeOf(member, index);
        yield { label, notice: `Page ${position} (${title}) could not be read: ${fault?.message}` };
      }
      stagings.delete(staging);
      await staging.release();
    }
  } finally {
    await Promise.all([...stagings].map((staging) => staging.release()));
  }
}
