import { messageOf, ServiceError, UsageError } from "@galley/storage";

const ANSWER_SECONDS = 20;

/** A webhook's path is often its secret, so no message repeats more than the host. */
export function checkNotifyUrl(typed: string): string {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new UsageError("--notify needs an http:// or https:// URL");
  if (url.username || url.password)
    throw new UsageError("--notify takes no password, since the URL is stored with the batch");
  return url.href;
}

/** @throws ServiceError, a passing one, unless the answer is 2xx. */
export async function postSummary(url: string, summary: object): Promise<void> {
  const refusal = (cause: string): Error => new ServiceError(`cannot notify ${new URL(url).host}: ${cause}`, true);
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(summary),
    // Following a 301 or 302 would turn the POST into a GET, and lose the summary.
    redirect: "manual",
    signal: AbortSignal.timeout(ANSWER_SECONDS * 1000),
  }).catch((error) => {
    throw refusal(messageOf(error.cause ?? error));
  });
  await response.body?.cancel();
  if (!response.ok) throw refusal(`it answered ${response.status}`);
}
