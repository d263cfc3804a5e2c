/** The writers that only a volume needs. Each is loaded on first use. */
import type { MetsVolume } from "./mets.ts";
import type { joinPdfs } from "./pdf/join.ts";

export type { MetsFile, MetsPage } from "./mets.ts";
export type { VolumePart } from "./pdf/join.ts";

export async function* volumeMets(volume: MetsVolume): AsyncIterable<string> {
  yield* (await import("./mets.ts")).writeMets(volume);
}

export async function* volumePdf(...order: Parameters<typeof joinPdfs>): AsyncIterable<Uint8Array> {
  yield* (await import("./pdf/join.ts")).joinPdfs(...order);
}
