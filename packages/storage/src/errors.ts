import { ResultError, SourceError } from "@galley/formats";

/** The three things that can be at fault decide what happens next: the request, a service or one source. */

/** The request cannot be carried out as it stands. Nothing has been read. */
export class UsageError extends Error {}

/** Storage, Redis or the engine is not working. No source is to blame, so none is failed for it. */
export class ServiceError extends Error {
  /** Whether waiting may cure it, as with an outage and unlike wrong credentials. */
  readonly passing: boolean;

  constructor(message: string, passing: boolean) {
    super(message);
    this.passing = passing;
  }
}

/** Why a source or page failed: a short code to group by, and a sentence for people. */
export interface Failure {
  code: string;
  message: string;
}

/** A fault of one source or page that trying again will not cure. */
export class SourceFailure extends Error implements Failure {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function isSourceFault(error: unknown): error is Error & Failure {
  return error instanceof SourceFailure || error instanceof SourceError || error instanceof ResultError;
}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses as an AggregateError without a message.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The plain record of a failure. An error that nobody classified is a bug in Galley, and says so. */
export function failureOf(error: unknown): Failure {
  return { code: isSourceFault(error) ? error.code : "internal", message: messageOf(error) };
}
