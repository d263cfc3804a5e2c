/** A result whose pages need not all be in memory. A plain `Result` is one too. */
import type { Page, Result } from "./result.ts";

/** May be gone through more than once. */
export interface Pages<T = Page> extends Iterable<T> {
  readonly length: number;
  /** Counts from 0. */
  at(index: number): T | undefined;
}

export type ResultHead = Omit<Result, "pages">;
export type PagedResult<T = Page> = ResultHead & { pages: Pages<T> };

/** Pages that are made whenever they are asked for, and not kept. */
export function lazyPages<T>(length: number, make: (index: number) => T): Pages<T> {
  return {
    length,
    at: (index) => (index >= 0 && index < length ? make(index) : undefined),
    *[Symbol.iterator]() {
      for (let index = 0; index < length; index++) yield make(index);
    },
  };
}

export function mapPages<T, U>(pages: Pages<T>, change: (page: T, index: number) => U): Pages<U> {
  return lazyPages(pages.length, (index) => change(pages.at(index) as T, index));
}

/** How many pages the source has. The result holds fewer when only some were asked for. */
export function pageCountOf({ source, pages }: PagedResult): number {
  return source.pageCount ?? pages.length;
}

/** Finds a page by its number in the source. */
export function pageNumbered({ pages }: PagedResult, number: number): Page | undefined {
  // Numbers rise by at least one, so the first guess is right unless pages were left out.
  for (let low = 0, high = Math.min(number, pages.length) - 1, guess = high; low <= high; guess = (low + high) >> 1) {
    const page = pages.at(guess) as Page;
    if (page.number === number) return page;
    if (page.number < number) low = guess + 1;
    else high = guess - 1;
  }
  return undefined;
}
