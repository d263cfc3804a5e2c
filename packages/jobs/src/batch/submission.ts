import { randomBytes } from "node:crypto";
import type { Selection, Tally } from "@galley/storage";
import { messageOf, ServiceError, UsageError } from "@galley/storage";
import type { Plan } from "../plan.ts";

export const BATCH_VERSION = 1;
export const PRIORITIES = ["urgent", "high", "normal", "low"] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Cause {
  code: string;
  count: number;
  /** The first source that failed this way. */
  example: { uri: string; message: string };
}

/** What a whole listing holds. A retry's listing has sources that are done already. */
export interface Listing {
  chunks: number;
  tally: Tally;
  failures: Cause[];
}

/** One run of a batch. Each `submit` or `retry` makes a new one, which takes over once its listing is whole. */
export interface Submission {
  version: number;
  batch: string;
  run: string;
  submitted: string;
  selection: Selection;
  plan: Plan;
  /** The digest of the models that must read it. */
  models: string;
  priority: Priority;
  /** Where the summary is posted. */
  notify?: string[];
  /** Whether the listing grows as sources arrive. */
  watch?: boolean;
  /** Absent until the producer has finished. */
  listing?: Listing;
}

export type ListedSubmission = Submission & { listing: Listing };

/** Names go into Redis keys, job ids and paths. */
export function checkBatchName(name: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,99}$/.test(name)) return name;
  throw new UsageError(`"${name}" cannot name a batch: use up to 100 letters, digits, dots, dashes and underscores`);
}

/** Run ids sort by time. A new one sorts after `latest` even when this machine's clock is behind. */
export function newRunId(latest = ""): string {
  const time = Math.max(Date.now(), (Number.parseInt(latest, 10) || 0) + 1);
  return `${time}-${randomBytes(3).toString("hex")}`;
}

/** Reads one of a batch's stored files, each of which carries the format's version. */
export function parseVersioned<T>(json: string, what: string): T {
  let value: T & { version: number };
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new ServiceError(`${what} is damaged: ${messageOf(error)}`, false);
  }
  if (value?.version === BATCH_VERSION) return value;
  const versions = `format version ${value?.version}, and this Galley reads version ${BATCH_VERSION}`;
  throw new ServiceError(`${what} has ${versions}: upgrade Galley`, false);
}
