/** Corrections on the way out. The code that parses and applies them is loaded only for a source that has some. */
import type { Store } from "@galley/storage";
import type { Corrector } from "./history.ts";
import { readHeadText } from "./locations.ts";

/** Undefined when the source has no corrections. */
export async function correctorOf(store: Store, resultUri: string, sha256: string): Promise<Corrector | undefined> {
  const head = await readHeadText(store, resultUri);
  if (!head) return undefined;
  const { correctorFrom } = await import("./history.ts");
  return correctorFrom(store, resultUri, sha256, head);
}
