import type { Page, Result } from "../result.ts";
import type { OutputOptions } from "./options.ts";

/** What one output file is made from. */
export interface Order {
  /** The source's path below the folder or prefix given. */
  name: string;
  outputName: string;
  result: Result;
  /** The pages that belong in this file. */
  pages: Page[];
  options: OutputOptions;
  source?: Uint8Array;
}

export type Writer = (order: Order) => string | Uint8Array | Promise<string | Uint8Array>;

/** Control characters become their Unicode pictures, such as ␀, since XML cannot hold most and the rest break lines. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}
