import { useEffect, useRef, useState } from "preact/hooks";
import type { PageName } from "../server/collection.ts";
import type { Sheet, ShownLine } from "../server/desk.ts";
import { address, ask, useAnswer } from "./api.ts";

export interface SheetState {
  sheet?: Sheet;
  error?: string;
  /** Typed text that storage does not hold yet, by line. It stays when saving fails, so that nothing typed is lost. */
  unsaved: Map<number, string>;
  /** Null takes a correction back. */
  save(line: number, text: string | null): void;
  discard(line: number): void;
  /** Gives whether everything was saved, once all saving has ended. */
  settled(): Promise<boolean>;
}

const linesOf = (sheet?: Sheet): ShownLine[] => (sheet && sheet.page.status !== "failed" ? sheet.page.lines : []);

/** A page and its corrections. Saves go one after another behind the typing, which never waits for them. */
export function useSheet(named: PageName): SheetState {
  const url = address("page", named);
  const loaded = useAnswer<Sheet>(url);
  const [error, setError] = useState<string>();
  const [, redraw] = useState({});
  const state = useRef({ sheet: loaded.value, unsaved: new Map<number, string>(), queue: Promise.resolve() }).current;
  state.sheet ??= loaded.value;
  const { unsaved } = state;

  useEffect(() => {
    const warn = (event: Event): unknown => unsaved.size > 0 && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);

  async function send(index: number, box: string, text: string | null): Promise<void> {
    try {
      const lines = linesOf(state.sheet);
      // An earlier save may have changed the line's text, or its place in the list.
      const seen = [lines[index], ...lines].find((line) => String(line?.box) === box);
      if (!seen) throw new Error("the line is no longer there");
      state.sheet = await (await ask(url, { seen: { box: seen.box, text: seen.text }, text })).json();
      if (unsaved.get(index) === text) unsaved.delete(index);
      if (unsaved.size === 0) setError(undefined);
    } catch (failure) {
      state.sheet = await ask(url).then(
        (response) => response.json(),
        () => state.sheet,
      );
      const stands = `It stands as “${linesOf(state.sheet)[index]?.text ?? ""}”. On that line, Enter tries again and Esc drops your change.`;
      setError(`Line ${index + 1} was not saved: ${(failure as Error).message}. ${stands}`);
    }
    redraw({});
  }

  function discard(index: number): void {
    unsaved.delete(index);
    if (unsaved.size === 0) setError(undefined);
    redraw({});
  }

  function save(index: number, text: string | null): void {
    if (text === null) unsaved.delete(index);
    else unsaved.set(index, text);
    const box = String(linesOf(state.sheet)[index].box);
    state.queue = state.queue.then(() => send(index, box, text));
    redraw({});
  }

  const settled = (): Promise<boolean> => state.queue.then(() => unsaved.size === 0);
  return { sheet: state.sheet, error: error ?? loaded.error, unsaved, save, discard, settled };
}
