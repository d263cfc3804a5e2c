import { expect, test } from "vitest";
import { classifyS3 } from "./s3-errors.ts";

test.each([
  ["read", 503, "SlowDown", { passing: true }],
  ["write", 400, "RequestTimeout", { passing: true }],
  ["read", 400, "ThrottlingException", { passing: true }],
  ["write", 400, "KMS.ThrottlingException", { passing: true }],
  ["read", 400, "TokenRefreshRequired", { passing: true }],
  ["read", 403, "AccessDenied", { code: "denied" }],
  ["delete", 403, "AccessDenied", { code: "denied" }],
  ["read", 403, "InvalidObjectState", { code: "archived" }],
  ["write", 400, "KeyTooLongError", { code: "bad-name" }],
  // These would meet every source, so they must fail none.
  ["write", 403, "AccessDenied", { passing: false }],
  ["read", 400, "ExpiredToken", { passing: false }],
  ["read", 403, "InvalidAccessKeyId", { passing: false }],
] as const)("to %s and get %i %s is %j", (access, httpStatusCode, name, expected) => {
  expect(classifyS3({ name, $metadata: { httpStatusCode } }, access, "s3://b/k")).toMatchObject(expected);
});
