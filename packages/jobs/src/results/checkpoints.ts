import type { Page } from "@galley/formats/result";
import type { Store } from "@galley/storage";
import { inFolder, lastSegment, STATE_FOLDER } from "@galley/storage";
import pMap from "p-map";
import { shortDigest } from "../plan.ts";

const AT_ONCE = { concurrency: 16 };

/** The finished pages of a long document, kept until its result is whole. */
export class Checkpoints {
  private readonly folder: string;

  /** `identity` must hold all that decides a page's text, so that pages of two versions never mix. */
  constructor(
    private readonly store: Store,
    out: string,
    identity: unknown[],
  ) {
    this.folder = inFolder(out, `${STATE_FOLDER}/pages/${shortDigest(...identity)}`);
  }

  save(page: Page): Promise<void> {
    return this.store.write(this.locate(page.number), JSON.stringify(page), "application/json");
  }

  async numbers(): Promise<Set<number>> {
    const numbers = new Set<number>();
    for await (const { uri } of this.store.list(this.folder)) {
      const match = /^(\d+)\.json$/.exec(lastSegment(uri));
      if (match) numbers.add(Number(match[1]));
    }
    return numbers;
  }

  /** Leaves out a page that has vanished since it was listed. */
  async load(numbers: Iterable<number>): Promise<Page[]> {
    const bodies = await pMap(numbers, (number) => this.store.read(this.locate(number)), AT_ONCE);
    return bodies.flatMap((body) => (body ? [JSON.parse(body.toString())] : []));
  }

  /** The result is stored by now, so a page left behind costs only its space. */
  async clear(numbers: Iterable<number>): Promise<void> {
    await pMap(numbers, (number) => this.store.remove(this.locate(number)), AT_ONCE).catch(() => {});
  }

  private locate(number: number): string {
    return inFolder(this.folder, `${number}.json`);
  }
}
