import { useEffect, useState } from "preact/hooks";

export type Parameters = Record<string, string | number | undefined>;

const RETRY_MS = 2000;
/** Longer than the server waits for a stalled bucket. */
const TIMEOUT_MS = 90_000;
const REMEMBERED = 20;

export function queryOf(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** Relative, so that a proxy may serve the console below a path. */
export const address = (path: string, parameters: Parameters = {}): string => `api/${path}?${queryOf(parameters)}`;

/** Its message is for people. The status is 0 when there was no answer. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** @throws RequestError */
export async function ask<T>(url: string, change?: object): Promise<T> {
  const sending = change && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(change),
  };
  try {
    const response = await fetch(url, { ...sending, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new RequestError(await response.text(), response.status);
    return await response.json();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw new RequestError("the console is not answering (is galley console still running?)", 0);
  }
}

export interface Answer<T> {
  value?: T;
  error?: string;
  /** False while `value` is the answer to an earlier address. */
  isCurrent: boolean;
}

/** So that going back shows a list at once, as it was. */
const remembered = new Map<string, unknown>();

/**
 * Asks again whenever the address or `version` changes, soon after a failure, and every `everyMs` while the tab is in
 * view. With no address it asks nothing.
 */
export function useAnswer<T>(
  url: string | undefined,
  { everyMs, version }: { everyMs?: number; version?: unknown } = {},
): Answer<T> {
  const [answer, setAnswer] = useState<{ url?: string; value?: T; error?: string }>({});
  useEffect(() => {
    if (!url) return;
    let wanted = true;
    const load = async (isFirst: boolean): Promise<void> => {
      let wait = everyMs;
      try {
        if (wanted && (isFirst || !document.hidden || !everyMs)) {
          const value = await ask<T>(url);
          remembered.delete(url);
          remembered.set(url, value);
          if (remembered.size > REMEMBERED) remembered.delete([...remembered.keys()][0]);
          if (wanted) setAnswer({ url, value });
        }
      } catch (error) {
        wait = RETRY_MS;
        if (wanted) setAnswer((earlier) => ({ ...earlier, error: (error as Error).message }));
      }
      if (wanted && wait) setTimeout(load, wait, false);
    };
    void load(true);
    return () => {
      wanted = false;
    };
  }, [url, everyMs, version]);
  if (!url) return { isCurrent: true };
  const own = answer.url === url ? answer.value : (remembered.get(url) as T | undefined);
  return { value: own ?? answer.value, error: answer.error, isCurrent: own !== undefined };
}
