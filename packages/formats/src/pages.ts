import type { PageReading } from "@galley/core/result";
import type { Resolution } from "./decode/scan.ts";
import type { FailedPage, ReadPage } from "./result.ts";

/** The stored form of a page that was read. */
export function storedPage(number: number, { dpi, verticalDpi }: Resolution, reading: PageReading): ReadPage {
  const { status, width, height, ...rest } = reading;
  return { number, status, width, height, dpi, ...(verticalDpi && { verticalDpi }), ...rest };
}

export function failedPage(number: number, { code, message }: FailedPage["error"]): FailedPage {
  return { number, status: "failed", error: { code, message } };
}
