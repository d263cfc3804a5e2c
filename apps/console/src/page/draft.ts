/** Text that is being typed or saved, and its copy in the browser's storage. */
import type { Box } from "@galley/core/result";
import type { PageName } from "@galley/review";
import type { Edit, EditRequest } from "@galley/review/corrections";

export type TextRequest = EditRequest & { edit: Extract<Edit, { kind: "type" | "cell" | "add" }> };

export interface Draft {
  named: PageName;
  /** Of the scan that was in view. */
  sha256: string;
  kind: TextRequest["edit"]["kind"];
  box: Box;
  /** Such as "Line 12". */
  label: string;
  /** The text that its editor began from, or last saved. It never follows what others save. */
  base: string;
  text: string;
  /** Text that is to be saved next. */
  due?: string;
  /** Sent and not yet answered. It is sent again unchanged until it is. */
  request?: TextRequest;
  /** A `waiting` draft is tried again by itself. The others need a decision. */
  problem?:
    | { kind: "waiting" | "refused"; message: string }
    /** `theirs` is missing when the line or cell is no longer there. */
    | { kind: "conflict"; theirs?: string; sha256: string };
}

const PREFIX = "galley draft ";

export const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Names a line or a cell within its page. A new line keeps its name once it is saved. */
export const fieldId = (box: Box, isCell: boolean): string => `${isCell ? "cell" : "line"} ${box}`;
export const idOf = ({ box, kind }: Draft): string => fieldId(box, kind === "cell");
export const isSamePage = (a: PageName, b: PageName): boolean => a.name === b.name && a.page === b.page;

export function isUnsaved({ text, base, due, request, problem }: Draft): boolean {
  return text !== base || due !== undefined || request !== undefined || problem !== undefined;
}

const TAB = PREFIX + randomId();

/** Keeps this tab's unsaved drafts, so that they outlast a reload or a crash. */
export function keepDrafts(drafts: Draft[]): void {
  try {
    if (drafts.length) localStorage.setItem(TAB, JSON.stringify(drafts));
    else localStorage.removeItem(TAB);
  } catch {
    // Storage may be full or forbidden. The drafts are still in memory, and leaving the page asks first.
  }
}

/** Takes over the drafts that other tabs have left. A tab holds a lock for as long as it lives. */
export function inheritDrafts(take: (drafts: Draft[]) => void): void {
  const inherit = (key: string): void => {
    const drafts = JSON.parse(localStorage.getItem(key) ?? "[]");
    take(drafts);
    localStorage.removeItem(key);
  };
  try {
    // Browsers offer locks only on loopback and over HTTPS. Elsewhere a draft may be sent twice, and is saved once.
    const locks: LockManager | undefined = navigator.locks;
    void locks?.request(TAB, () => new Promise(() => {}));
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      if (locks) void locks.request(key, () => inherit(key));
      else inherit(key);
    }
  } catch {}
}
