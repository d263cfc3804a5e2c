import { allOf, asBuffer, asBytes } from "../../bytes.ts";
import { sniff } from "../../decode/sniff.ts";
import { blamingSource } from "../../errors.ts";
import { PDF_MARK } from "../options.ts";
import { fileName, type Order, printable } from "../writer.ts";
import { fromImages } from "./from-images.ts";
import { fromPdf } from "./from-pdf.ts";

export async function* writePdf(order: Order): AsyncIterable<Uint8Array> {
  if (!order.source) throw new TypeError("a searchable PDF needs the source's bytes");
  const source = allOf(asBytes(order.source));
  const kind = sniff(source);
  yield blamingSource(async () => {
    const pdf = await (kind === "pdf" ? fromPdf(order, source) : fromImages(order, source, kind));
    // A PDF source keeps its own metadata.
    if (kind !== "pdf") {
      pdf.setTitle(printable(fileName(order)));
      pdf.setProducer(`Galley ${order.result.engine.version}`);
    }
    const saved = asBuffer(
      await pdf.save({ objectsPerTick: Infinity, updateFieldAppearances: false, addDefaultPage: false }),
    );
    const at = saved.lastIndexOf("startxref");
    return Buffer.concat([saved.subarray(0, at), Buffer.from(PDF_MARK), saved.subarray(at)]);
  });
}
