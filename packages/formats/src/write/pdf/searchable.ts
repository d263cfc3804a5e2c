import { asBytes } from "../../bytes.ts";
import { sniff } from "../../decode/sniff.ts";
import { blamingSource } from "../../errors.ts";
import { conventions } from "../options.ts";
import type { Order } from "../writer.ts";
import { fromImages } from "./from-images.ts";

async function* chunksOf(order: Order): AsyncGenerator<Uint8Array> {
  if (!order.source) throw new TypeError("a searchable PDF needs the source's bytes");
  const source = asBytes(order.source);
  const kind = sniff(source);
  if (conventions(order.options).pdfPerPage) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of fromImages(order, source, kind)) chunks.push(chunk);
    yield (await import("./linearise.ts")).linearised(Buffer.concat(chunks));
  } else if (kind === "pdf") yield* (await import("./from-pdf.ts")).fromPdf(order, source);
  else yield* fromImages(order, source, kind);
}

export async function* writePdf(order: Order): AsyncIterable<Uint8Array> {
  const chunks = chunksOf(order);
  try {
    for (;;) {
      const { done, value } = await blamingSource(() => chunks.next());
      if (done) return;
      yield value;
    }
  } finally {
    await chunks.return(undefined);
  }
}
