/// <reference types="emscripten" />
import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { type Bytes, bytesOfDescriptor, type OpenBytes } from "../../bytes.ts";
import { damaged, SourceError } from "../../errors.ts";

export type Pdfium = WrappedPdfiumModule;

/** From fpdfview.h. */
const LOAD_ERRORS: Record<number, string> = {
  4: "the PDF is encrypted and needs a password",
  5: "the PDF is encrypted with an unknown scheme",
};
/** From fpdf_save.h. */
const REMOVE_SECURITY = 3;
/** WebAssembly memory never shrinks, so an instance that has grown past this is left to the garbage collector. */
const MOST_IDLE_MEMORY = 300e6;
/** Bytes. Opening a long document again costs about as much as reading this many. */
const MOST_CACHED = 32e6;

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
  bytesRead(): number;
  close(): void;
}

async function openSession(bytes: Bytes): Promise<Session> {
  const pdfium = await takeInstance();
  const runtime = pdfium.pdfium;
  // PDFium asks for the blocks that it needs, so a long document is never copied whole into its memory.
  let bytesRead = 0;
  const getBlock = runtime.addFunction((_: number, signed: number, target: number, size: number) => {
    const position = signed >>> 0;
    bytesRead += size;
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
  if (document) return { pdfium, document, close, bytesRead: () => bytesRead };
  const encrypted = LOAD_ERRORS[pdfium.FPDF_GetLastError()];
  close();
  throw encrypted ? new SourceError("encrypted", encrypted) : damaged("the PDF's structure cannot be read");
}

/** A PDF open in PDFium. Calls must not overlap. */
export class PdfFile {
  private session?: Session;

  constructor(private readonly bytes: Bytes) {}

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

  usePage<T>(number: number, work: (pdfium: Pdfium, page: number, document: number) => T): Promise<T> {
    return this.use((pdfium, document) => {
      const page = pdfium.FPDF_LoadPage(document, number - 1);
      if (!page) throw damaged("the page is missing from the PDF");
      try {
        return work(pdfium, page, document);
      } finally {
        pdfium.FPDF_ClosePage(page);
      }
    });
  }

  /** The file as PDFium writes it, decrypted and with sound tables, in a temporary file that goes when it is closed. */
  async plainCopy(): Promise<OpenBytes> {
    const path = join(tmpdir(), `galley-${randomUUID()}.pdf`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    // Another session, so that what it parses does not stay in memory.
    const copier = new PdfFile(this.bytes);
    try {
      await copier.use((pdfium, document) => {
        // A repaired file's title and author are copied only if they have been looked at.
        pdfium.FPDF_GetMetaText(document, "Title", 0, 0);
        const runtime = pdfium.pdfium;
        const writeBlock = runtime.addFunction((_: number, from: number, size: number) => {
          writeFileSync(descriptor, runtime.HEAPU8.subarray(from, from + size));
          return 1;
        }, "iiii");
        withMemory(pdfium, 8, (writer) => {
          runtime.HEAPU32.set([1, writeBlock], writer / 4);
          if (!pdfium.FPDF_SaveAsCopy(document, writer, REMOVE_SECURITY)) throw damaged("the PDF cannot be repaired");
        });
        runtime.removeFunction(writeBlock);
      });
    } catch (error) {
      closeSync(descriptor);
      throw error;
    } finally {
      copier.close();
    }
    return bytesOfDescriptor(descriptor);
  }

  /** PDFium keeps every stream that it has read; this lets go of them once they add up. Edits are lost. */
  trim(): void {
    const { session } = this;
    if (!session) return;
    if (session.bytesRead() > MOST_CACHED || session.pdfium.pdfium.HEAPU8.length >= MOST_IDLE_MEMORY) this.close();
  }

  close(): void {
    this.session?.close();
    this.session = undefined;
  }
}
