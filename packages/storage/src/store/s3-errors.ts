import { messageOf, ServiceError, SourceFailure } from "../errors.ts";
import { splitS3 } from "./location.ts";

export type Access = "read" | "write" | "delete" | "list";

interface SdkError {
  name?: string;
  Region?: string;
  $response?: { headers?: Record<string, string> };
  $metadata?: { httpStatusCode?: number };
}

const BAD_CREDENTIALS = /InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|AuthorizationHeader/;
const BAD_KEY = /KeyTooLong|InvalidURI|InvalidObjectName|InvalidResourceName|ObjectExistsAsDirectory|ParentIsObject/;
/** S3, or the KMS behind it, answers these with status 400, yet asks for another try. */
const TRY_AGAIN =
  /RequestTimeout|IncompleteBody|BadDigest|TokenRefreshRequired|Throttl|SlowDown|LimitExceeded|TooManyRequests|PriorRequestNotComplete/;

/** The bucket's own region, if the request failed because it went to another. */
export function regionOf(error: unknown): string | undefined {
  const { name = "", Region, $response, $metadata } = error as SdkError;
  const elsewhere = $metadata?.httpStatusCode === 301 || /IllegalLocation|AuthorizationHeaderMalformed/.test(name);
  return elsewhere ? ($response?.headers?.["x-amz-bucket-region"] ?? Region) : undefined;
}

/** Whether there are no credentials, or they give no right to this. Wrong ones are not meant. */
export function isTurnedAway(error: unknown): boolean {
  const { name = "", $metadata } = error as SdkError;
  if (name === "CredentialsProviderError") return true;
  return $metadata?.httpStatusCode === 403 && /^(AccessDenied|Forbidden|Unknown|403)/.test(name);
}

/** A missing key is NoSuchKey on GET and NotFound on HEAD, so go by the status. */
export function isMissing(error: unknown): boolean {
  const { name, $metadata } = error as SdkError;
  return $metadata?.httpStatusCode === 404 && name !== "NoSuchBucket";
}

/** Decides whether one object or the whole store is at fault, and whether waiting may help. */
export function classifyS3(error: unknown, access: Access, uri: string): Error {
  const { name = "", $metadata } = error as SdkError;
  const status = $metadata?.httpStatusCode ?? 0;
  const cannot = (cause: string): string => `cannot ${access} ${uri}: ${cause}`;
  const lasting = (cause: string): Error => new ServiceError(cannot(cause), false);
  // A refusal to read or delete may concern this object alone. A refusal to write or list would fail every source.
  const refused = (kind: string, cause: string): Error =>
    access === "read" || access === "delete" ? new SourceFailure(kind, cannot(cause)) : lasting(cause);

  // Smaller objects may still fit.
  if (name === "CredentialsProviderError") {
    return lasting("no AWS credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or a profile");
  }
  if (BAD_CREDENTIALS.test(name)) return lasting(`S3 refused the credentials (${name})`);
  if (name === "RequestTimeTooSkewed") return lasting("this machine's clock is too far from S3's");
  if (name === "NoSuchBucket") return refused("missing", `the bucket ${splitS3(uri).bucket} does not exist`);
  if (name === "InvalidObjectState") return refused("archived", "the object is archived; restore it first");
  if (BAD_KEY.test(name) && access !== "list") return new SourceFailure("bad-name", cannot(messageOf(error)));
  if ((status === 401 || status === 403) && !TRY_AGAIN.test(name))
    return refused(
      "denied",
      "access denied; check the credentials and the policy, or set AWS_REQUEST_PAYER if readers pay",
    );
  if (status >= 300 && status < 500 && ![408, 409, 429].includes(status) && !TRY_AGAIN.test(name)) {
    return refused("refused", `S3 answered ${status} (${name})`);
  }
  const cause = status >= 400 ? `S3 answered ${status} (${name})` : `S3 is unreachable (${messageOf(error)})`;
  return new ServiceError(cannot(cause), true);
}
