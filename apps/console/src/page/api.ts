import { useEffect, useState } from "preact/hooks";

export type Parameters = Record<string, string | number | undefined>;

export function queryOf(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** Relative, so that a proxy may serve the console below a path. */
export const address = (path: string, parameters: Parameters = {}): string => `api/${path}?${queryOf(parameters)}`;

/** @throws Error with a message for people. */
export async function ask(url: string, change?: object): Promise<Response> {
  const sending = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(change) };
  const response = await fetch(url, change && sending).catch(() => {
    throw new Error("the console is not answering: is galley console still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export interface Answer<T> {
  value?: T;
  error?: string;
}

/** Asks again whenever the address or `version` changes, and every `everyMs` while the tab is in view. */
export function useAnswer<T>(
  url: string,
  { everyMs, version }: { everyMs?: number; version?: unknown } = {},
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let wanted = true;
    const load = async (isFirst: boolean): Promise<void> => {
      if (wanted && (isFirst || !document.hidden)) {
        const news = await ask(url)
          .then(async (response) => ({ value: await response.json(), error: undefined }))
          .catch((error) => ({ error: error.message }));
        if (wanted) setAnswer((earlier) => ({ ...earlier, ...news }));
      }
      if (wanted && everyMs) setTimeout(load, everyMs, false);
    };
    void load(true);
    return () => {
      wanted = false;
    };
  }, [url, everyMs, version]);
  return answer;
}
