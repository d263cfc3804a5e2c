/// <reference types="emscripten" />
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { damaged, SourceError } from "../../errors.ts";

export type Pdfium = WrappedPdfiumModule;

/** From fpdfview.h. */
const LOAD_ERRORS: Record<number, string> = {
  4: "the PDF is encrypted and needs a password",
  5: "the PDF is encrypted with an unknown scheme",
};
/** WebAssembly memory never shrinks, so an instance that has grown past this is left to the garbage collector. */
const MOST_IDLE_MEMORY = 300e6;

/** An instance that no document is using. */
let idle: Pdfium | undefined;

async function takeInstance(): Promise<Pdfium> {
  const spare = idle;
  idle = undefined;
  if (spare) return spare;
  // PDFium would otherwise print to the standard output, which belongs to the caller.
  const pdfium = await init({ print() {}, printErr() {} });
  pdfium.PDFiumExt_Init();
  return pdfium;
}

/** Lends a call some bytes of PDFium's memory, and gives back a copy of what it left there. */
export function withMemory({ pdfium }: Pdfium, size: number, call: (pointer: number) => void): ArrayBuffer {
  const pointer = pdfium.wasmExports.malloc(size);
  if (!pointer) throw new SourceError("too-large", "it needs more than the 2 GB that the PDF decoder can use");
  try {
    call(pointer);
    return pdfium.HEAPU8.slice(pointer, pointer + size).buffer;
  } finally {
    pdfium.wasmExports.free(pointer);
  }
}

/** Pointers to `count` values in a row, for functions that answer through several arguments. */
export function slots<N extends number[]>(pointer: number, size: number, ...indexes: N): N {
  return indexes.map((index) => pointer + size * index) as N;
}

interface Session {
  pdfium: Pdfium;
  document: number;
  close(): void;
}

async function openSession(bytes: Uint8Array): Promise<Session> {
  const pdfium = await takeInstance();
  const runtime = pdfium.pdfium;
  // PDFium asks for the blocks that it needs, so a long document is never copied whole into its memory.
  const getBlock = runtime.addFunction((_: number, position: number, target: number, size: number) => {
    runtime.HEAPU8.set(bytes.subarray(position, position + size), target);
    return Number(position + size <= bytes.length);
  }, "iiiii");
  const access = runtime.wasmExports.malloc(12);
  runtime.HEAPU32.set([bytes.length, getBlock, 0], access / 4);
  const document = pdfium.FPDF_LoadCustomDocument(access, "");
  const close = (): void => {
    pdfium.FPDF_CloseDocument(document);
    runtime.wasmExports.free(access);
    runtime.removeFunction(getBlock);
    if (runtime.HEAPU8.length < MOST_IDLE_MEMORY) idle = pdfium;
  };
  if (document) return { pdfium, document, close };
  const encrypted = LOAD_ERRORS[pdfium.FPDF_GetLastError()];
  close();
  throw encrypted ? new SourceError("encrypted", encrypted) : damaged("the PDF's structure cannot be read");
}

/** A PDF open in PDFium. Calls must not overlap. */
export class PdfFile {
  private session?: Session;

  constructor(private readonly bytes: Uint8Array) {}

  async use<T>(work: (pdfium: Pdfium, document: number) => T): Promise<T> {
    this.session ??= await openSession(this.bytes);
    try {
      return work(this.session.pdfium, this.session.document);
    } catch (error) {
      // After a trap the instance's memory cannot be trusted, so the next page gets a new one.
      if (!(error instanceof SourceError)) this.session = undefined;
      throw error;
    }
  }

  usePage<T>(number: number, work: (pdfium: Pdfium, page: number) => T): Promise<T> {
    return this.use((pdfium, document) => {
      const page = pdfium.FPDF_LoadPage(document, number - 1);
      if (!page) throw damaged("the page is missing from the PDF");
      try {
        return work(pdfium, page);
      } finally {
        pdfium.FPDF_ClosePage(page);
      }
    });
  }

  /** PDFium keeps every stream that it has read; this lets go of them once they add up. Edits are lost. */
  trim(): void {
    if (this.session && this.session.pdfium.pdfium.HEAPU8.length >= MOST_IDLE_MEMORY) this.close();
  }

  close(): void {
    this.session?.close();
    this.session = undefined;
  }
}
