import type { Page } from "@galley/formats/result";
import type { Store } from "@galley/storage";
import { inFolder, lastSegment, STATE_FOLDER } from "@galley/storage";
import pMap from "p-map";
import { shortDigest } from "../plan.ts";

export interface FinishedPage {
  page: Page;
  overlay?: Uint8Array;
}

/** The finished pages of a long document, kept until its result is whole. */
export class Checkpoints {
  private readonly folder: string;

  /** `identity` must hold all that decides a page's text, so that pages of two versions never mix. */
  constructor(
    private readonly store: Store,
    out: string,
    identity: unknown[],
    private readonly withOverlays: boolean,
  ) {
    this.folder = inFolder(out, `${STATE_FOLDER}/pages/${shortDigest(...identity, withOverlays)}`);
  }

  async save({ page, overlay }: FinishedPage): Promise<void> {
    if (overlay) await this.store.write(this.locate(page.number, "png"), overlay, "image/png");
    await this.store.write(this.locate(page.number), JSON.stringify(page), "application/json");
  }

  async numbers(): Promise<Set<number>> {
    const numbers = new Set<number>();
    for await (const { uri } of this.store.list(this.folder)) {
      const match = /^(\d+)\.json$/.exec(lastSegment(uri));
      if (match) numbers.add(Number(match[1]));
    }
    return numbers;
  }

  /** Gives nothing for a page that has vanished or is damaged, so that it is read again. */
  async load(number: number): Promise<FinishedPage | undefined> {
    const json = (await this.store.read(this.locate(number)))?.toString() ?? "";
    const overlay = this.withOverlays ? await this.store.read(this.locate(number, "png")) : undefined;
    try {
      const page = JSON.parse(json);
      return page.number === number ? { page, overlay } : undefined;
    } catch {
      return undefined;
    }
  }

  /** The result is stored by now, so a page left behind costs only its space. */
  async clear(numbers: number[]): Promise<void> {
    const kinds = this.withOverlays ? ["json", "png"] : ["json"];
    const uris = numbers.flatMap((number) => kinds.map((kind) => this.locate(number, kind)));
    await pMap(uris, (uri) => this.store.remove(uri), { concurrency: 16 }).catch(() => {});
  }

  private locate(number: number, kind = "json"): string {
    return inFolder(this.folder, `${number}.${kind}`);
  }
}
